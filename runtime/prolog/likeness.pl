% How near a wrong answer is to the right one, from 0 to less than 1. It tells the search that an edit helps.
:- module(darn_likeness, [comparison_closeness/2, answers_closeness/3, mean/2]).
:- set_module(base(system)).
:- use_module(library(lists), [selectchk/3, sum_list/2]).

most_leaves(40).

% Any answer is nearer than none.
closeness(Share, Closeness) :-
    Closeness is 0.1 + 0.8 * Share.

comparison_closeness(Comparison, Closeness) :-
    (   compound(Comparison),
        compound_name_arguments(Comparison, _, [Got, Wanted])
    ->  likeness(Got, Wanted, Share)
    ;   Share = 0
    ),
    closeness(Share, Closeness).

answers_closeness([], _, 0) :- !.
answers_closeness(Answers, Wanted, Closeness) :-
    likeness(Answers, Wanted, Share),
    closeness(Share, Closeness).

% The share of their first leaves that two terms have in common.
likeness(Got, Wanted, Share) :-
    most_leaves(Most),
    leaves([Got], Most, GotLeaves),
    leaves([Wanted], Most, WantedLeaves),
    common(GotLeaves, WantedLeaves, 0, Common),
    length(GotLeaves, GotCount),
    length(WantedLeaves, WantedCount),
    Share is Common / max(1.0, max(GotCount, WantedCount)).

leaves([Term|Terms], Fuel, Leaves) :-
    Fuel > 0,
    !,
    Less is Fuel - 1,
    (   compound(Term)
    ->  findall(Index, arg(Index, Term, _), Indexes),
        arguments(Indexes, Term, Terms, Pending),
        leaves(Pending, Less, Leaves)
    ;   var(Term)
    ->  Leaves = ['_'|More],
        leaves(Terms, Less, More)
    ;   Leaves = [Term|More],
        leaves(Terms, Less, More)
    ).
leaves(_, _, []).

arguments([], _, Rest, Rest).
arguments([Index|Indexes], Term, Rest, [Argument|Arguments]) :-
    arg(Index, Term, Argument),
    arguments(Indexes, Term, Rest, Arguments).

common([], _, Count, Count).
common([Leaf|Leaves], Others, SoFar, Count) :-
    (   selectchk(Leaf, Others, Rest)
    ->  More is SoFar + 1,
        common(Leaves, Rest, More, Count)
    ;   common(Leaves, Others, SoFar, Count)
    ).

mean(Numbers, Mean) :-
    sum_list(Numbers, Sum),
    length(Numbers, Count),
    Mean is Sum / float(Count).
