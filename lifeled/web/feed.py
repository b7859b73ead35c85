from lifeled.web.stream import Feed

__all__ = ["Feed"]
