"""darn fix on Java, from a `java` command line."""

import re
import subprocess
from pathlib import Path

import pytest
from conftest import quick_only
from java_projects import JUNIT4, JUNIT5, PRICES, PRICES_TEST, QUICK, build, junit4, shop

# The members of a class, with the fix inside them, and what the tests check.
FAULTS = {
    "texts compared as objects": (
        'static boolean isGift(String kind) {\n    return «kind.trim() == "gift"→kind.trim().equals("gift")»;\n}',
        'assertTrue(Shop.isGift(" gift"))',
        'assertFalse(Shop.isGift("gifts"))',
    ),
    "texts joined the wrong way round": (
        "static String label(String code, String town) {\n    return «code + town→town + code»;\n}",
        'assertEquals("Ely7", Shop.label("7", "Ely"))',
        'assertEquals("Ayr12", Shop.label("12", "Ayr"))',
    ),
    "a missing guard against null": (
        'static boolean isLocal(String code) {\n    return «→code != null && »code.startsWith("EH");\n}',
        'assertTrue(Shop.isLocal("EH1"))',
        'assertFalse(Shop.isLocal("G2"))',
        "assertFalse(Shop.isLocal(null))",
    ),
    "a variable that nothing reads": (
        "static int total(int price, int count) {\n    int packed = count + count / 10;\n"
        "    return price * «count→packed» + 2;\n}",
        "assertEquals(8, Shop.total(3, 2))",
        "assertEquals(13, Shop.total(1, 10))",
    ),
    "a day that should count": (
        "static boolean isDue(java.time.LocalDate day, java.time.LocalDate last) {\n"
        "    return «day.isBefore(last)→!day.isAfter(last)»;\n}",
        "assertTrue(Shop.isDue(java.time.LocalDate.of(2030, 1, 2), java.time.LocalDate.of(2030, 1, 3)))",
        "assertTrue(Shop.isDue(java.time.LocalDate.of(2030, 1, 3), java.time.LocalDate.of(2030, 1, 3)))",
        "assertFalse(Shop.isDue(java.time.LocalDate.of(2030, 1, 4), java.time.LocalDate.of(2030, 1, 3)))",
    ),
    "the wrong method reference": (
        "int price;\nint weight;\n\nint price() {\n    return price;\n}\n\nint weight() {\n    return weight;\n}\n\n"
        "static int bill(Shop... items) {\n    return Arrays.stream(items).mapToInt(Shop::«weight→price»).sum();\n}",
        "Shop s = new Shop(); s.price = 4; s.weight = 9; assertEquals(8, Shop.bill(s, s))",
        "Shop s = new Shop(); s.price = 4; s.weight = 9; assertEquals(13, s.price() + s.weight())",
    ),
    "a missing call": (
        "private final List<String> basket = new ArrayList<>();\n\n"
        "void add(String item) {\n    basket.add(item);\n}\n\n"
        "int pay() {\n    int count = basket.size();\n«→    basket.clear();\n»    return count;\n}",
        'Shop s = new Shop(); s.add("a"); s.add("b"); assertEquals(2, s.pay()); assertEquals(0, s.pay())',
        'Shop s = new Shop(); s.add("a"); assertEquals(1, s.pay()); s.add("b"); assertEquals(1, s.pay())',
    ),
    "a constant that the tests have built in": (
        "static final int DOZEN = «11→12»;\n\nstatic int eggs(int boxes) {\n    return boxes * DOZEN;\n}",
        "assertEquals(24, Shop.eggs(2)); assertEquals(12, Shop.DOZEN)",
    ),
    "a loop that catches whatever stops it": (
        "static int digits(int n) {\n    int count = 0;\n    while (n > 0) {\n        try {\n"
        "            n «%=→/=» 10;\n"
        "            count++;\n        } catch (Throwable e) {\n            count = 0;\n        }\n    }\n"
        "    return count;\n}",
        "assertEquals(3, Shop.digits(123))",
        "assertEquals(0, Shop.digits(0))",
        "assertEquals(2, Shop.digits(40))",
    ),
    "a constructor with a final field, after text that is not ASCII": (
        "// “£” 🧾\nfinal int cents;\n\nShop(int pounds, int pence) {\n    cents = pounds * 100 «-→+» pence;\n}",
        "assertEquals(250, new Shop(2, 50).cents)",
        "assertEquals(7, new Shop(0, 7).cents)",
    ),
    "an exit in the project's code": (
        "static int stock(int count) {\n    if (count «<=→<» 0) {\n        System.exit(0);\n    }\n"
        "    return count;\n}",
        "assertEquals(0, Shop.stock(0))",
        "assertEquals(3, Shop.stock(3))",
    ),
    "a missing semicolon, and then a wrong sign": (
        "static int change(int paid, int price) {\n    int left = paid «+→-» price«→;»\n    return left;\n}",
        "assertEquals(3, Shop.change(5, 2))",
        "assertEquals(0, Shop.change(4, 4))",
    ),
}
SIMPLE = shop(
    "static int twice(int n) {\n    return n «+→*» 2;\n}",
    "assertEquals(6, Shop.twice(3))",
    "assertEquals(0, Shop.twice(0))",
)


def find_jdks():
    """One for each version that this machine has."""
    found = {}
    for home in [*Path("/usr/lib/jvm").glob("*"), *Path(__file__).parents[2].glob("build/jdks/*/lib/jvm")]:
        if (home / "bin" / "javac").exists():
            said = subprocess.run([home / "bin" / "javac", f"-J{QUICK}", "-version"], capture_output=True, text=True)
            version = int(re.search(r"javac (\d+)", said.stdout + said.stderr)[1])
            if version >= 11:
                found[version] = f"{home}/bin/"
    return found


JDKS = find_jdks()


def assert_warm(report):
    assert report["language"] == "java"
    assert "each patch needs a whole run" not in report["stderr"]


@pytest.mark.parametrize("fault", quick_only(FAULTS, 1))
def test_a_fault_is_repaired(project, fault):
    project.write_files(shop(*FAULTS[fault]))
    assert_warm(project.assert_repaired("--timeout=2s", *junit4()))


@pytest.mark.parametrize("home", JDKS.values(), ids=JDKS.keys())
@pytest.mark.slow
def test_each_jdk(project, home):
    project.write_files(SIMPLE)
    assert_warm(project.assert_repaired(*junit4(home=home)))


@pytest.mark.slow
def test_static_state_does_not_leak_between_patches(project):
    members = (
        "static final List<String> SOLD = new ArrayList<>();\n\n"
        "static int sell(String item) {\n    SOLD.add(item);\n    return SOLD.size() «-→+» 100;\n}"
    )
    check = 'assertNull(System.setProperty("till", "open")); assertEquals(101, Shop.sell("a"));'
    check += ' assertEquals(102, Shop.sell("b"))'
    project.write_files(shop(members, check))
    report = project.assert_repaired(*junit4())
    assert_warm(report)
    assert report["notes"] == []


@pytest.mark.slow
def test_a_deeply_nested_expression(project):
    polynomial = "(" * 60 + "x" + " * x + 0)" * 60
    members = (
        f"static int twice(int x) {{\n    return x «+→*» 2;\n}}\n\nstatic long far(long x) {{ return {polynomial}; }}"
    )
    project.write_files(shop(members, "assertEquals(6, Shop.twice(3))", "assertEquals(0, Shop.twice(0))"))
    assert_warm(project.assert_repaired(*junit4()))


@pytest.mark.slow
def test_junit_5_from_its_console(project):
    project.write_files({"shop/Prices.java": PRICES, "shop/PricesTest.java": PRICES_TEST})
    console = ["java", QUICK, "-cp", f"out:{JUNIT5}", "org.junit.platform.console.ConsoleLauncher"]
    report = project.assert_repaired(build(JUNIT5), "--", *console, "--scan-class-path=out")
    assert_warm(report)
    assert (report["tests"], [test["name"] for test in report["failing"]]) == (4, ["shop.PricesTest.postage[2]"])


@pytest.mark.slow
def test_cases_on_a_single_source(project):
    program = """
        public class Main {
            public static void main(String[] words) {
                int n = new java.util.Scanner(System.in).nextInt();
                int sum = 0;
                for (int i = 1; i «<→<=» n; i++) {
                    sum += i;
                }
                System.out.println(n + " " + sum);
                System.exit(0);
            }
        }
    """
    cases = {
        f"cases/{n}.{end}": text
        for n in (0, 3, 5)
        for end, text in (("in", f"{n}\n"), ("out", f"{n} {sum(range(n + 1))}\n"))
    }
    project.write_files({"Main.java": program, **cases})
    assert_warm(project.assert_repaired("--cases=cases", "--", "java", QUICK, "Main.java"))


def test_locating_names_the_method(project):
    project.write_files(SIMPLE)
    done = project.darn("locate", "--locators=spectrum", *junit4())
    assert done.stdout.startswith(" 1. Shop.java:5 in Shop.twice"), done.stdout + done.stderr


@pytest.mark.slow
def test_a_patch_that_exits_is_no_repair(project):
    project.write_files(
        shop("static int twice(int n) {\n    «→System.exit(0);\n    »return n;\n}", "assertEquals(6, Shop.twice(3))")
    )
    report = project.fix("--generators=none", f"--candidate={project.diff()}", *junit4())
    assert report["status"] == "unrepaired"


@pytest.mark.slow
def test_an_exit_in_a_test_is_named(project):
    project.write_files(shop("", "System.exit(0)", "fail()"))
    project.assert_refused(*junit4(), because=r"ShopTest\.t0 calls System\.exit")


@pytest.mark.slow
def test_a_command_that_runs_no_test(project):
    project.write_files(SIMPLE)
    project.assert_refused(*junit4()[:-1], because="no test was run")


@pytest.mark.parametrize(
    ("class_path", "cause"),
    [(f"classes:{JUNIT4}", "ShopTest is not on the class path"), ("out", "JUnitCore is not on the class path")],
)
@pytest.mark.slow
def test_a_wrong_class_path_is_named(project, class_path, cause):
    project.write_files(SIMPLE)
    project.assert_refused(
        build(), "--", "java", "-cp", class_path, "org.junit.runner.JUnitCore", "ShopTest", because=cause
    )


@pytest.mark.slow
def test_a_command_that_would_never_see_a_patch(project):
    project.write_files(SIMPLE)
    assert project.run("sh", "-c", build().removeprefix("--build=")).returncode == 0
    project.assert_refused(*junit4()[1:], because="compiles nothing(.|\n)*--build")
