// A small project with something for every screen: code in git with a change, data files, skills and savings.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./world.js";

export const MARKUP = "<img src=y onerror=alert(1)> &amp; </span>";
export const BIG_ROWS = 5200;
const DAY_SECONDS = 86_400;
const STEPS = Array.from({ length: 80 }, (_, n) => `    step_${n} = compute(${n})`).join("\n");
const PADDING = "x".repeat(1000);

const PAY = `class Gateway:
    def send(self, card):
        raise NotImplementedError


class Bank(Gateway):
    def send(self, card):
        return card


def check_card(card):
    """Refuse a card that has expired."""
    return card


def charge(card):
    """Take a payment."""
    label = "${MARKUP}"
    check_card(card)
${STEPS}
    return label
`;
const CART = `from flask import Flask
from shop.pay import charge

app = Flask(__name__)


def checkout(card):
    return charge(card)


@app.post("/orders")
def submit(card):
    return checkout(card)
`;
export const ORDERS = JSON.stringify(
  Array.from({ length: 60 }, (_, id) => ({ id, note: id ? `note-${id}` : MARKUP })),
  null,
  2,
);

export function writeCode(world) {
  world.moveHomeOut();
  world.write({
    ".gitignore": ".local/\ndata/\n.claude/\n.agents/\n",
    "shop/pay.py": PAY,
    "shop/cart.py": CART,
    "shop/refund.py": 'def refund(card):\n    """Give a payment back."""\n    return None\n',
    "tests/test_pay.py": "from shop.pay import charge\n\n\ndef test_charge():\n    assert charge(1)\n",
    "credentials.json": '{"password": "hunter2-hunter2"}',
  });
  world.git("init", "--quiet");
  world.git("add", ".");
  world.git("commit", "--quiet", "--message", "Open the shop");
  world.write({ "shop/pay.py": PAY.replace('"""\n    return card', '"""\n    return card or None') });
}

export function writeData(world) {
  const rows = Array.from({ length: BIG_ROWS }, (_, n) => `${n},${n % 4 ? "Oslo" : "Lyon"},${PADDING}\n`);
  world.write({
    "data/all_sales.csv": "year,total\n2023,10\n2024,20\n",
    "data/big.csv": `id,city,note\n${rows.join("")}`,
    "data/broken.json": '{"a": oops}',
    "data/credentials.json": '{"password": "hunter2-hunter2"}',
    "data/orders.json": ORDERS,
    "data/sales.csv": "id,price\n9007199254740993,1.10\n",
  });
}

export function writeSkills(world) {
  for (const folder of [".claude/skills", ".agents/skills"]) {
    cpSync(join(ROOT, "examples/skills"), join(world.folder, folder), { recursive: true });
  }
}

/** Each is how many days ago, what the file cost, and what its sidecar did. */
export function writeSavings(world, reads) {
  world.moveToNoon();
  const source = join(world.folder, "data/orders.json");
  const lines = reads.map(([daysAgo, raw_tokens, tokens]) => {
    const time = Math.floor(Date.now() / 1000) - daysAgo * DAY_SECONDS;
    return `${JSON.stringify({ version: 1, time, source, raw_tokens, tokens, exact: true, delivered: true })}\n`;
  });
  world.env.WINNOW_DATA_DIR = join(world.folder, ".local/winnow");
  world.write({ ".local/winnow/savings.jsonl": lines.join("") });
}
