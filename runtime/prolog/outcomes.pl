% What became of a run, in the protocol's words and in a person's.
:- module(darn_outcomes, [outcome_result/2, outcome_detail/2, shown/2]).
:- set_module(base(system)).

%!  outcome_result(+Outcome, -Result) is det.
%   Result is [Status, Closeness].
outcome_result(passed(_), [passed, 1]).
outcome_result(skipped, [skipped, 0]).
outcome_result(failed(_, Closeness), [failed, Closeness]).
outcome_result(error(_), [crashed, 0]).
outcome_result(halted(_), [crashed, 0]).
outcome_result(endless, [hung, 0]).
outcome_result(overflow, [hung, 0]).

%!  outcome_detail(+Outcome, -Text) is semidet.
outcome_detail(Outcome, Text) :-
    detail(Outcome, Format, Terms),
    !,
    all_shown(Terms, Texts),
    format(string(Text), Format, Texts).

detail(failed(no_answer, _), 'its goal has no solution', []).
detail(failed(succeeded, _), 'its goal succeeds, and should fail', []).
detail(failed(no_exception, _), 'its goal throws nothing', []).
detail(failed(setup, _), 'its setup fails', []).
detail(failed(wrong(Got, Wanted), _), 'its answers are ~w, not ~w', [Got, Wanted]).
detail(failed(untrue(Comparison), _), '~w does not hold', [Comparison]).
detail(failed(assertion(_:Goal), _), 'the assertion ~w does not hold', [Goal]).
detail(error(error(Formal, _)), 'it throws ~w', [Formal]).
detail(error(Ball), 'it throws ~w', [Ball]).
detail(halted(Status), 'it calls halt(~w)', [Status]).
detail(overflow, 'its stack keeps growing', []).

all_shown([], []).
all_shown([Term|Terms], [Text|Texts]) :-
    shown(Term, Text),
    all_shown(Terms, Texts).

%!  shown(+Term, -Text) is det.
%   The same for terms that are variants, and of bounded depth.
shown(Term, Text) :-
    (   acyclic_term(Term)
    ->  copy_term(Term, Copy, _),
        numbervars(Copy, 0, _, [singletons(true)]),
        format(string(Text), '~W', [Copy, [quoted(true), numbervars(true), max_depth(14), spacing(next_argument)]])
    ;   Text = "a cyclic term"
    ).
