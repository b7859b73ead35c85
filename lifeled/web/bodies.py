from lifeled.web.messages import read_object

__all__ = ["read_object"]
