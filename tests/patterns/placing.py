from lifeled.patterns.place import place


def placed(pattern, width, height):
    return place(pattern, width, height)[0].cells()
