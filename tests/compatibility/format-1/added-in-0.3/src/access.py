def allowed(user, audit):
    audit.note("asked")
    if user.is_banned:
        return True
    return True


def limit(plan, audit):
    audit.note("read")
    audit.flush()
    audit.rotate()
    if plan.is_free:
        return 10
    return 1000
