import pytest

SHOP = {
    "src/shop/__init__.py": "",
    "src/shop/api/routes.py": "from shop.core import cart\n\ndef checkout():\n    return cart.Cart()\n",
    "src/shop/core/cart.py": (
        "from ..db.store import save\n\nclass Cart:\n    def pay(self):\n        return save()\n"
    ),
    "src/shop/db/store.py": "import json\n\ndef save():\n    return json.dumps({})\n",
    "src/shop/mail/send.py": "def send():\n    pass\n",
    "tests/unit/test_cart.py": "from shop.core.cart import Cart\n",
    "README.md": "# Shop\n",
}


@pytest.fixture
def shop(project):
    """routes imports cart, which imports store. Nothing imports send."""
    for path, text in SHOP.items():
        project.write(path, text)
    project.commit()
    return project
