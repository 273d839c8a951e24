def moved(items):
    return sorted(set(items))
