from datetime import datetime
from decimal import Decimal


class Basket:
    def __init__(self):
        self.opened = datetime.now()
        self.prices: dict[str, Decimal] = {}
        self.coupons: set[str] = set()
