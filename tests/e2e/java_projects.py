"""Small Java projects for the tests of `darn fix`."""

from pathlib import Path

JARS = Path("/usr/share/java")
JUNIT4 = f"{JARS}/junit4.jar:{JARS}/hamcrest.jar"
JUNIT5 = ":".join(
    str(JARS / f"{name}.jar")
    for name in [
        *(f"junit-jupiter-{part}" for part in ("api", "engine", "params")),
        *(f"junit-platform-{part}" for part in ("commons", "console", "engine", "launcher", "reporting")),
        *(f"opentest4j{part}" for part in ("", "-reporting-events", "-reporting-schema")),
        "apiguardian-api",
        "picocli",
        "univocity-parsers",
    ]
)
QUICK = "-XX:TieredStopAtLevel=1"


def build(libraries=JUNIT4, home=""):
    return f"--build={home}javac -J{QUICK} -encoding UTF-8 -cp {libraries} -d out $(find . -name '*.java')"


def junit4(*classes, home=""):
    launcher = [f"{home}java", QUICK, "-cp", f"out:{JUNIT4}", "org.junit.runner.JUnitCore"]
    return [build(home=home), "--", *launcher, *(classes or ["ShopTest"])]


def shop(members, *checks):
    """The class Shop with these members, and a JUnit 4 test for each check."""
    tests = "".join(f"    @Test public void t{i}() throws Exception {{ {each}; }}\n" for i, each in enumerate(checks))
    return {
        "Shop.java": f"import java.util.*;\n\npublic class Shop {{\n{members}\n}}\n",
        "ShopTest.java": "import static org.junit.Assert.*;\nimport java.util.*;\nimport org.junit.*;\n\n"
        f"public class ShopTest {{\n{tests}}}\n",
    }


PRICES = """
    package shop;

    public class Prices {
        public static int postage(int grams) {
            return grams «<→<=» 100 ? 2 : 5;
        }
    }
"""
PRICES_TEST = """
    package shop;

    import static org.junit.jupiter.api.Assertions.assertEquals;

    import org.junit.jupiter.api.*;
    import org.junit.jupiter.params.ParameterizedTest;
    import org.junit.jupiter.params.provider.CsvSource;

    class PricesTest {
        @ParameterizedTest
        @CsvSource({"99, 2", "100, 2", "101, 5"})
        void postage(int grams, int price) {
            assertEquals(price, Prices.postage(grams));
        }

        @Nested
        class Heavy {
            @Test
            void parcel() {
                assertEquals(5, Prices.postage(900));
            }
        }

        @Test
        @Disabled
        void later() {
            assertEquals(0, Prices.postage(0));
        }
    }
"""


def dependency(group, artifact, version, scope="test"):
    return (
        f"<dependency><groupId>{group}</groupId><artifactId>{artifact}</artifactId>"
        f"<version>{version}</version><scope>{scope}</scope></dependency>"
    )


def pom(name, body):
    plugins = "".join(
        f"<plugin><artifactId>maven-{plugin}-plugin</artifactId><version>{version}</version></plugin>"
        for plugin, version in (("resources", "3.3.1"), ("compiler", "3.13.0"), ("surefire", "3.2.5"))
    )
    return (
        f"<project><modelVersion>4.0.0</modelVersion><groupId>shop</groupId><artifactId>{name}</artifactId>"
        "<version>1</version><properties><maven.compiler.source>11</maven.compiler.source>"
        f"<maven.compiler.target>11</maven.compiler.target></properties>{body}"
        f"<build><plugins>{plugins}</plugins></build></project>\n"
    )
