def purge(user, rows):
    if not user.is_admin:
        raise Denied()
    audit(user)
    delete(rows)


LIMIT = 10
