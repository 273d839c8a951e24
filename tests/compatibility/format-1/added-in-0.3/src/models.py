COLUMNS = ["id"]
LABEL = "User"
