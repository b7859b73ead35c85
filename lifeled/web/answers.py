from lifeled.web.messages import Refusal, as_json

__all__ = ["Refusal", "as_json"]
