"""A small project with a crash in it, in each language, and how to report on it."""

import json
from typing import NamedTuple


class Sample(NamedTuple):
    files: dict
    file: str
    element: str
    line: int
    words: str  # a report with no name in it
    stack: str
    example: str  # it crashes
    calm_example: str  # it runs the faulty code, and does not crash


PYTHON = Sample(
    {
        "shop/__init__.py": "",
        "shop/cart.py": """
            from shop import rates

            VAT = 0.2

            class Cart:
                def __init__(self):
                    self.items = []

                def total(self):
                    return sum(self.items) * (1 + VAT)

                def postage(self, country):
                    return rates.look_up(country) * len(self.items)
        """,
        "shop/rates.py": '''
            TABLE = {"fr": 3, "de": 4}

            def look_up(country):
                """The shipping price for a destination."""
                code = «country→country.lower()»
                return TABLE[code]
        ''',
        "shop/mail.py": """
            def greeting(name):
                if not name:
                    raise ValueError("a recipient needs some name to be greeted by")
                return "Dear " + name
        """,
        "test_shop.py": """
            from shop.rates import look_up

            def test_france():
                assert look_up("fr") == 3
        """,
    },
    "shop/rates.py",
    "look_up",
    6,
    "Shipping prices are wrong for some destinations.",
    'Traceback (most recent call last):\n  File "C:\\venv\\site-packages\\shop\\cart.py", line 40, in postage\n'
    "  File \"C:\\venv\\site-packages\\shop\\rates.py\", line 6, in look_up\nKeyError: 'FR'\n",
    "```python\n>>> from shop.cart import Cart\n>>> Cart().postage('FR')\nTraceback (most recent call last):\n```",
    "```python\nimport shop.cart\nprint(getattr(shop.cart.Cart(), 'post' + 'age')('fr'))\n```",
)
C = Sample(
    {
        "stats.h": "int mean(const int *marks, int count);\nint best(const int *marks, int count);\n",
        "stats.c": """
            #include "stats.h"

            /* The average grade of a class. */
            int mean(const int *marks, int count) {
                int sum = 0;
                for (int i = 0; i < count; i++)
                    sum += marks[i];
                return sum / count;
            }
        """,
        "top.c": """
            #include "stats.h"

            int best(const int *marks, int count) {
                int found = 0;
                for (int i = 0; i < count; i++)
                    if (marks[i] > found)
                        found = marks[i];
                return found;
            }
        """,
    },
    "stats.c",
    "mean",
    8,
    "Averages of grades come out too low.",
    "    #0 0x55d4 in mean /build/src/stats.c:8\n    #1 0x55e0 in best /build/src/top.c:5\n",
    '```c\n#include "stats.h"\nint main(void) { int none[1] = {0}; return mean(none, 0); }\n```',
    '```c\n#include "stats.h"\n#define F(a, b) a##b\nint main(void) { int m[1] = {0}; return F(me, an)(m, 1); }\n```',
)
JAVA = Sample(
    {
        "src/main/java/com/example/Names.java": """
            package com.example;

            public class Names {
                /** The capital letter that a surname begins with. */
                public static String initial(String name) {
                    return name.substring(0, 1).toUpperCase();
                }
            }
        """,
        "src/main/java/com/example/Badge.java": """
            package com.example;

            public class Badge {
                public static String text(String name) {
                    return "[" + Names.initial(name) + "]";
                }
            }
        """,
    },
    "src/main/java/com/example/Names.java",
    "Names.initial",
    6,
    "Surnames get the wrong capital letters.",
    "java.lang.StringIndexOutOfBoundsException\n\tat java.base/java.lang.String.substring(String.java:2709)\n"
    "\tat com.example.Names.initial(Names.java:6)\n\tat com.example.Badge.text(Badge.java:5)\n",
    '```java\npublic class Demo {\n  public static void main(String[] a) { com.example.Badge.text(""); }\n}\n```',
    '```java\npublic class Demo {\n  public static void main(String[] a) { com.example.Badge.text("a"); }\n}\n```',
)
PROLOG = Sample(
    {
        "means.pl": """
            % The average grade of a class.
            mean(Marks, Mean) :-
                sum_list(Marks, Sum),
                length(Marks, Count),
                Mean is Sum / Count.
        """,
        "cards.pl": """
            card(Marks, card(Mean)) :-
                mean(Marks, Mean).

            passes(Mark) :- Mark >= 40.
        """,
    },
    "means.pl",
    "mean/2",
    5,
    "Averages of grades come out too low.",
    "```\nERROR:   [11] mean([],_1) at /srv/means.pl:5\nERROR:   [10] card([],_2) at /srv/cards.pl:2\n```",
    "```prolog\n?- card([], Card).\n```",
    "```prolog\n?- card([1], Card).\nCard = card(1).\n```",
)
SAMPLES = {"python": PYTHON, "c": C, "java": JAVA, "prolog": PROLOG}


def issue(project, report):
    """The flag for a report, which is kept outside the project."""
    path = project.folder / "report.md"
    path.write_bytes(report if isinstance(report, bytes) else report.encode())
    return f"--issue={path}"


def locate(project, report, *flags):
    done = project.darn("locate", "--json", issue(project, report), *flags)
    assert done.returncode in (0, 1), done.stderr
    return {**json.loads(done.stdout), "exit": done.returncode}


def first(found):
    best = found["locations"][0]
    return best["file"], best["element"]


def files_of(found):
    return [each["file"] for each in found["files"]]
