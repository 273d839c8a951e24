"""Every call to git. `repo` finds a checkout and runs git in it; the rest ask it questions."""
