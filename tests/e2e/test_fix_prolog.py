"""darn fix and darn locate on Prolog, with the swipl that is on PATH."""

import json
import textwrap

import pytest
from conftest import CHECKOUT, quick_only

PLUNIT = ["--", "swipl", "-g", "run_tests", "-t", "halt", "work.pl", "tests.pl"]


def unit(tests):
    return f":- begin_tests(work).\n{textwrap.dedent(tests).strip()}\n:- end_tests(work).\n"


def lay(project, program, tests):
    project.write_files({"work.pl": program, "tests.pl": unit(tests)})


TOTAL = """
    total([], 0).
    total([X|Xs], Sum) :-
        total(Xs, Rest),
        Sum «=→is» X + Rest.
"""
TOTAL_TESTS = """
    test(none, S == 0) :- total([], S).
    test(one, S == 4) :- total([4], S).
    test(three, S == 9) :- total([2, 3, 4], S).
"""

# A program with its fix inside it, and its tests.
FAULTS = {
    "unification for arithmetic": (TOTAL, TOTAL_TESTS),
    "a comma for a bar": (
        """
        twice([], []).
        twice([X«, →|»Xs], [X, X|Ys]) :-
            twice(Xs, Ys).
        """,
        """
        test(none, L == []) :- twice([], L).
        test(one, L == [a, a]) :- twice([a], L).
        test(two, L == [a, a, b, b]) :- twice([a, b], L).
        """,
    ),
    "a bar outside brackets": (
        """
        first([], none).
        first([X|_], X).

        first_of(X, Xs, First) :-
            first(«X|Xs→[X|Xs]», First).
        """,
        """
        test(one, F == a) :- first_of(a, [], F).
        test(two, F == b) :- first_of(b, [c], F).
        """,
    ),
    "a right answer that takes far more steps than the failure did": (
        """
        fib(0, 0).
        fib(1, 1).
        fib(N, F) :-
            N «<→>» 1,
            A is N - 1,
            B is N - 2,
            fib(A, FA),
            fib(B, FB),
            F is FA + FB.
        """,
        """
        test(first, all(F == [1])) :- fib(1, F).
        test(far, all(F == [2584])) :- fib(18, F).
        """,
    ),
    "two faults apart, of which one loops": (
        TOTAL
        + """
    count(N, N, [N]) :- !.
    count(From, To, [From|Rest]) :-
        Next is From «-→+» 1,
        count(Next, To, Rest).
        """,
        """
    test(count_two, L == [1, 2]) :- count(1, 2, L).
    test(count_four, L == [3, 4, 5, 6]) :- count(3, 6, L).
        """
        + TOTAL_TESTS,
    ),
    "a missing base case": (
        """
        «→size([], 0).
        »size([_|Xs], N) :-
            size(Xs, M),
            N is M + 1.
        """,
        """
        test(none, all(N == [0])) :- size([], N).
        test(two, all(N == [2])) :- size([a, b], N).
        """,
    ),
    "a missing case, where a looser clause passes too": (
        """
        positive([], []).
        positive([X|Xs], [X|Ys]) :-
            X > 0,
            positive(Xs, Ys).«→
        positive([X|Xs], Ys) :-
            X =< 0,
            positive(Xs, Ys).»
        """,
        """
        test(kept, [nondet, true(L == [1, 2])]) :- positive([1, 2], L).
        test(mixed, [nondet, true(L == [3])]) :- positive([-1, 3, 0], L).
        test(none, [nondet, true(L == [])]) :- positive([-5], L).
        """,
    ),
    "a stack that overflows": (
        """
        road(a, b).
        road(b, a).
        road(b, c).

        way(To, To, _).
        way(From, To, Seen) :-
            road(From, Next),
            «→\\+ member(Next, Seen),
            »way(Next, To, [Next|Seen]).
        """,
        """
        test(far, nondet) :- way(a, c, [a]).
        test(all, all(To == [b, a, c])) :- way(b, To, [b]).
        test(stuck, fail) :- way(c, a, [c]).
        """,
    ),
    "a loop behind a catch of everything": (
        """
        digits(0, 0) :- !.
        digits(N, Count) :-
            Rest is N «mod→//» 10,
            catch(digits(Rest, Fewer), _, Fewer = 0),
            Count is Fewer + 1.
        """,
        """
        test(round, C == 3) :- digits(100, C).
        test(other, C == 2) :- digits(42, C).
        """,
    ),
    "a grammar rule": (
        """
        sum(N) --> [N].
        sum(N) --> [A, plus], sum(B), «N is A + B→{ N is A + B }».
        """,
        """
        test(one, all(N == [1])) :- phrase(sum(N), [1]).
        test(three, all(N == [6])) :- phrase(sum(N), [1, plus, 2, plus, 3]).
        """,
    ),
    "an operator of the program's own": (
        """
        :- op(200, xfy, and).

        holds(yes).
        holds(A and B) :-
            holds(A),
            holds(«A→B»).
        """,
        """
        test(both, nondet) :- holds(yes and yes).
        test(first, fail) :- holds(no and yes).
        test(second, fail) :- holds(yes and no).
        """,
    ),
    "a constraint": (
        """
        :- use_module(library(clpfd)).

        split(Sum, A-B) :-
            [A, B] ins 1..9,
            A + B #= Sum,
            A «#=<→#<» B,
            label([A, B]).
        """,
        """
        test(odd, all(P == [1-4, 2-3])) :- split(5, P).
        test(even, all(P == [1-3])) :- split(4, P).
        test(least, fail) :- split(2, _).
        """,
    ),
    "tabling": (
        """
        :- table fib/2.
        fib(0, 0).
        fib(1, 1).
        fib(N, F) :-
            N > 1,
            A is N - 1,
            B is N - 2,
            fib(A, X),
            fib(B, Y),
            F is X «-→+» Y.
        """,
        """
        test(small, F == 5) :- fib(5, F).
        test(large, F == 832040) :- fib(30, F).
        """,
    ),
    "single-sided unification": (
        """
        larger(A, B, Max), A >= B => Max = A.
        larger(_, B, Max) => Max = «0→B».
        """,
        """
        test(first, M == 3) :- larger(3, 1, M).
        test(second, M == 5) :- larger(2, 5, M).
        test(again, M == 9) :- larger(4, 9, M).
        """,
    ),
    "state that each candidate changes": (
        """
        :- dynamic issued/1.
        issued(0).

        ticket(Next) :-
            retract(issued(Last)),
            Next is Last + 1,
            assertz(issued(«Last→Next»)),
            flag(calls, Calls, Calls + 1).
        """,
        "test(three, L-N == [1, 2, 3]-3) :- length(L, 3), maplist(ticket, L), get_flag(calls, N).",
    ),
    "a missing declaration": (
        """
        «→:- dynamic seen/1.
        »seen(start).

        visit(Place) :-
            assertz(seen(Place)).
        """,
        "test(visit, all(P == [start, park])) :- visit(park), seen(P).",
    ),
    "a missing comma": (TOTAL.replace("«=→is»", "is").replace("Rest),", "Rest)«→,»"), TOTAL_TESTS),
    "a missing full stop": (TOTAL.replace("«=→is»", "is").replace("0).", "0)«→.»"), TOTAL_TESTS),
    "an operator of another language": (
        "small(X) :- X «<=→=<» 3.\n",
        "test(border) :- small(3).\ntest(below) :- small(1).\ntest(above, fail) :- small(4).",
    ),
}


@pytest.mark.parametrize("fault", quick_only(FAULTS, 8))
def test_repairs(project, fault):
    lay(project, *FAULTS[fault])
    report = project.assert_repaired(*PLUNIT)
    assert "needs a whole run" not in report["stderr"]


def test_modules_with_a_test_file_of_their_own(project):
    project.write_files(
        {
            "prolog/sums.pl": ":- module(sums, [total/2]).\n" + textwrap.dedent(TOTAL),
            "prolog/sums.plt": ":- use_module(sums).\n" + unit(TOTAL_TESTS),
            "run.sh": "swipl -g 'load_test_files([])' -g run_tests -t halt prolog/sums.pl\n",
        }
    )
    report = project.assert_repaired("--", "sh", "run.sh")
    assert "needs a whole run" not in report["stderr"]


def test_tests_in_the_programs_file_are_not_patched(project):
    project.write_files({"work.pl": textwrap.dedent(TOTAL) + unit(TOTAL_TESTS)})
    project.assert_repaired(*PLUNIT[:-1])
    project.write_files({"work.pl": "same(X, X).\n" + unit("test(slip) :- same(1, 1), 1 > 2.")})
    report = project.fix("--confidence=any", "--budget=2s", *PLUNIT[:-1])
    assert report["status"] != "repaired"


def test_every_untouched_byte_stays(project):
    lay(project, "", TOTAL_TESTS)
    text = "\ufeff% Größe, 合計\r\n" + textwrap.dedent(TOTAL).replace("\n", "\r\n")
    (project.root / "work.pl").write_bytes(text.replace("«=→is»", "=").encode())
    assert project.fix("--apply", *PLUNIT)["status"] == "repaired"
    assert (project.root / "work.pl").read_bytes() == text.replace("«=→is»", "is").encode()


MAIN = "main :- read(Query), forall(Query, (print(Query), nl)).\n"


@pytest.mark.parametrize(
    ("start", "words"),
    [("", ["-g", "main", "-t", "halt"]), (":- initialization(main, main).\n", [])],
    ids=["a goal", "initialization"],
)
def test_cases_with_a_query_as_input(project, start, words):
    files = {"work.pl": textwrap.dedent(TOTAL) + MAIN + start}
    for name, (items, total) in enumerate([("[]", 0), ("[4]", 4), ("[2,3,4]", 9)]):
        files[f"cases/{name}.in"] = f"total({items}, S).\n"
        files[f"cases/{name}.out"] = f"total({items},{total})\n"
    project.write_files(files)
    report = project.assert_repaired("--cases=cases", "--", "swipl", "-q", *words, "work.pl")
    assert "needs a whole run" not in report["stderr"]


@pytest.mark.slow
def test_cases_for_the_top_level(project):
    files = {"work.pl": TOTAL}
    for name, (items, total) in enumerate([("[]", 0), ("[4]", 4), ("[2,3,4]", 9)]):
        files[f"cases/{name}.in"] = f"total({items}, S).\n"
        files[f"cases/{name}.out"] = f"S = {total}.\n"
    project.write_files(files)
    project.assert_repaired("--cases=cases", "--compare=blanks", "--", "swipl", "-q", "work.pl")


def test_locates_a_goal_and_names_its_predicate(project):
    lay(project, TOTAL, TOTAL_TESTS)
    first = json.loads(project.darn("locate", "--json", *PLUNIT).stdout)["locations"][0]
    assert (first["file"], first["line"], first["element"]) == ("work.pl", 4, "total/2")


def test_shows_a_query_on_which_rivals_differ(project):
    lay(project, "double(X, Y) :- Y is X - 2.\n", "test(two, Y == 4) :- double(2, Y).")
    done = project.darn("fix", "--confidence=sure", *PLUNIT)
    assert (done.returncode, done.stdout) == (1, "")
    assert "?- double(" in done.stderr


def test_perl_is_not_prolog(project):
    project.write_files({"work.pl": "use strict;\nmy $sum = 1 - 1;\nexit($sum == 2 ? 0 : 1);\n"})
    project.assert_refused("--", "perl", "work.pl", because="no source that darn may patch")


@pytest.mark.parametrize(
    ("program", "tests", "because"),
    [
        ("", "", "no test was run: run_tests finds none"),
        ("", "test(quits) :- halt.\n" + TOTAL_TESTS, "halt/1 is called in the test work:quits"),
        (":- halt.\n", TOTAL_TESTS, "halts before it gets to run_tests"),
        (":- repeat, read(quit).\n", TOTAL_TESTS, "work.pl:1 keeps reading standard input"),
        (":- repeat, fail.\n", TOTAL_TESTS, "work.pl:1 does not end"),
        ("", "test(open) :- total([1], S.\n" + TOTAL_TESTS, "tests.pl:2 has a syntax error"),
    ],
    ids=["no test", "halt in a test", "halt in a directive", "reading", "an endless directive", "an unreadable test"],
)
def test_refuses_tests_that_do_not_run(project, program, tests, because):
    lay(project, program + textwrap.dedent(TOTAL), tests)
    project.assert_refused("--timeout=2s", *PLUNIT, because=because)


def test_a_directive_that_reads_once_gets_a_note(project):
    lay(project, ":- read(_).\n" + textwrap.dedent(TOTAL), TOTAL_TESTS)
    assert "work.pl:1 reads standard input" in project.assert_repaired(*PLUNIT)["stderr"]


def test_refuses_a_command_that_does_not_load_its_tests(project):
    project.write_files({"work.pl": TOTAL, "work.plt": unit(TOTAL_TESTS)})
    project.assert_refused(*PLUNIT[:-1], "work.plt", because="takes work.plt for an argument")
    project.assert_refused(*PLUNIT[:-2], "gone.pl", because="cannot find gone.pl")


def test_a_patch_that_halts_is_no_repair(project):
    lay(project, TOTAL.replace("«=→is» X + Rest", "= X + Rest«→, halt»"), TOTAL_TESTS)
    report = project.fix("--generators=none", f"--candidate={project.diff()}", *PLUNIT)
    assert (report["exit"], report["tried"]) == (1, 1)


@pytest.mark.parametrize("inferences", [20, 100])
def test_a_limit_met_during_an_autoload_leaves_later_runs_whole(project, inferences):
    limits = CHECKOUT / "runtime" / "prolog" / "limits"
    run = "limited(nth0(0, [a], _, _), limit(Most, 5000), Ending), writeln(Ending)"
    goal = f"start_limits, forall(member(Most, [{inferences}, 9999]), ({run}))"
    project.write_files({"work.pl": f":- use_module('{limits}').\n:- use_module(library(lists)).\n"})
    assert project.run("swipl", "-g", goal, "-t", "halt", "work.pl").stdout.split() == ["endless", "true"]
