from dataclasses import dataclass


@dataclass
class Order:
    id: int
    customer: str
    coupon: str = ""
