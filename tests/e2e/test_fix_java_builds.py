"""darn fix on Java, through Maven and Gradle. Each first runs outside the sandbox, to make its downloads."""

import shutil

import pytest
from java_projects import JUNIT5, PRICES, PRICES_TEST, dependency, pom

pytestmark = pytest.mark.slow

MAVEN = ["mvn", "--batch-mode", "--quiet", "test"]
JUPITER = dependency("org.junit.jupiter", "junit-jupiter", "5.10.2")
SOURCES = {"src/main/java/shop/Prices.java": PRICES, "src/test/java/shop/PricesTest.java": PRICES_TEST}
TILL_TEST = """
    package till;

    public class TillTest {
        @org.junit.Test
        public void atTheLimit() {
            org.junit.Assert.assertEquals(2, shop.Prices.postage(100));
        }
    }
"""


def download(project, command):
    done = project.plain(*command, fixed=True, timeout=600)
    assert done.returncode == 0, done.stdout + done.stderr


def test_maven_with_a_fault_in_one_module_and_its_test_in_another(project):
    junit = dependency("junit", "junit", "4.13.2") + dependency("shop", "prices", "1", "compile")
    project.write_files(
        {
            "pom.xml": pom(
                "all", "<packaging>pom</packaging><modules><module>prices</module><module>till</module></modules>"
            ),
            "prices/pom.xml": pom("prices", f"<dependencies>{JUPITER}</dependencies>"),
            "prices/src/main/java/shop/Prices.java": PRICES,
            "prices/src/test/java/shop/PricesTest.java": PRICES_TEST.replace('"100, 2", ', ""),
            "till/pom.xml": pom("till", f"<dependencies>{junit}</dependencies>"),
            "till/src/test/java/till/TillTest.java": TILL_TEST,
        }
    )
    download(project, MAVEN)
    report = project.assert_repaired("--budget=3m", "--", *MAVEN, timeout=600)
    assert (report["tests"], [test["name"] for test in report["failing"]]) == (4, ["till.TillTest.atTheLimit"])
    assert report["notes"] == []


def test_maven_with_a_source_that_does_not_compile(project):
    source = PRICES.replace("«<→<=»", "<=").replace("5;", "5«→;»")
    project.write_files(
        {
            **SOURCES,
            "src/main/java/shop/Prices.java": source,
            "pom.xml": pom("prices", f"<dependencies>{JUPITER}</dependencies>"),
        }
    )
    download(project, MAVEN)
    assert "Prices.java:5:" in project.assert_repaired("--budget=5m", "--", *MAVEN, timeout=600)["stderr"]


def test_maven_without_its_downloads(project):
    project.write_files({**SOURCES, "pom.xml": pom("prices", "")})
    project.assert_refused(
        "--", *MAVEN, "--offline", "-Dmaven.repo.local=empty", because="run the command once yourself"
    )


@pytest.mark.skipif(not shutil.which("gradle"), reason="Gradle is not installed")
def test_gradle(project):
    script = f"""
        plugins {{ id 'java' }}
        dependencies {{ testImplementation files({JUNIT5.split(":")}) }}
        test {{ useJUnitPlatform() }}
    """
    project.write_files({**SOURCES, "build.gradle": script, "settings.gradle": "rootProject.name = 'prices'\n"})
    report = project.assert_repaired("--budget=5m", "--", "gradle", "test", timeout=600)
    assert [test["name"] for test in report["failing"]] == ["shop.PricesTest.postage[2]"]
    assert report["notes"] == []
