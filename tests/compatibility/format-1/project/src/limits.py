def changed():
    return 2


def confirmed():
    return 4
