"""The made-up shop whose reports the manual shows."""

import random
import re

import pytest

REFUNDS = """\
from shop import ledger, money

RETURN_DAYS = 30


def refund_amount(order, items):
    if order.is_cancelled:
        return order.paid - order.refunded
    amount = money.zero(order.currency)
    for item in items:
        if item.is_gift:
            continue
        amount += item.price * item.quantity
        if item.discount:
            amount -= item.discount.share_of(item)
    if order.shipping and len(items) == len(order.items):
        amount += order.shipping.cost
    return amount


def issue_refund(order, items, gateway):
    amount = refund_amount(order, items)
    receipt = gateway.refund(order.payment_id, amount)
    ledger.record(order, receipt)
    return receipt
"""
# Each is a subject, a line of refunds.py, what goes before that line, and the test that came with it.
REFUND_FIXES = [
    (
        "Fix crash on an empty refund",
        "    receipt = gateway",
        "    if not amount:\n        return None\n",
        "test_nothing_to_refund",
    ),
    (
        "Fix refunds of items that were returned before",
        "        amount += item.price",
        "        if item.returned_at:\n            continue\n",
        "test_returned_twice",
    ),
    (
        "Fix tax missing from refunds",
        "        if item.discount",
        "        if not order.prices_include_tax:\n            amount += item.tax\n",
        "test_tax_is_refunded",
    ),
    (
        "Fix refunds above the amount paid",
        "    return amount",
        "    if amount > order.balance:\n        amount = order.balance\n",
        "test_refund_is_capped",
    ),
]
CREDIT = """

def store_credit(order, amount):
    if order.customer.is_guest or order.currency != order.customer.currency:
        return None
    bonus = amount * order.customer.tier.credit_bonus
    return ledger.grant(order.customer, amount + bonus)
"""
FOLDERS = {
    "billing": "invoice tax coupon payout receipt currency",
    "catalog": "product price stock review category image search",
    "orders": "cart checkout order quote basket wishlist",
    "shipping": "parcel carrier label address rate pickup",
    "accounts": "customer login profile consent team invite",
}
FIELDS = ["owner", "total", "status", "region", "weight", "expiry", "limit", "channel"]


def plain_module(noun, rng):
    functions = []
    for verb in ["load", "update", "check", "export"][: rng.randint(1, 3)]:
        steps = "".join(
            f"    if {noun}.{field}:\n        {verb}_{field}({noun}, 0)\n"
            for field in rng.sample(FIELDS, rng.randint(1, 3))
        )
        functions.append(f"def {verb}_{noun}({noun}):\n{steps}    return {noun}\n")
    return "\n\n".join(functions)


def three_years(rng):
    """Commits of (subject, author, files). Fixes grow rarer, except in refunds.py."""
    nouns = {f"shop/{folder}/{noun}.py": noun for folder, names in FOLDERS.items() for noun in names.split()}
    modules = {path: plain_module(noun, rng) for path, noun in nouns.items()}
    refunds, tests = REFUNDS, "from shop.refunds import issue_refund\n"
    yield "Open the shop", "Ada", {**modules, "shop/refunds.py": refunds, "tests/test_refunds.py": tests}
    refund_fixes = dict(zip((150, 200, 230, 255), REFUND_FIXES, strict=True))
    for step in range(1, 274):
        if step in refund_fixes:
            subject, line, guard, test = refund_fixes[step]
            refunds = refunds.replace(line, guard + line)
            tests += f"\n\ndef {test}(case):\n    assert issue_refund(*case.given) == case.receipt\n"
            yield subject, "Ada", {"shop/refunds.py": refunds, "tests/test_refunds.py": tests}
            continue
        if step % 17 == 4:
            refunds = re.sub(r"DAYS = \d+", f"DAYS = {step}", refunds)
            yield f"Allow returns for {step} days", "Ada", {"shop/refunds.py": refunds}
            continue
        path = rng.choice(list(modules))
        modules[path] = modules[path].replace(", ", f", {step} + ", 1)
        verb = "Fix a wrong total in" if rng.random() < (0.35 if step < 182 else 0.05) else "Add an option to"
        yield f"{verb} {nouns[path]} ({step})", f"Dev {step % 3}", {path: modules[path]}


@pytest.fixture
def shop(repo):
    """On a pull request's branch, which adds a feature from a stale copy of a file."""
    repo.time = 1_672_574_400  # 2023-01-01
    repo.commit_quickly(three_years(random.Random(0)), days=4)
    repo.git("tag", "v2.0", "HEAD~60")
    repo.git("checkout", "-q", "-b", "store-credit")
    stale = repo.read("shop/refunds.py").replace(REFUND_FIXES[-1][2], "")
    offer = "    if order.wants_credit and amount:\n        return store_credit(order, amount)\n"
    feature = stale.replace("    receipt = gateway", offer + "    receipt = gateway") + CREDIT
    repo.commit("Offer store credit", {"shop/refunds.py": feature})
    return repo
