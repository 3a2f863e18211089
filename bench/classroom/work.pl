size([], 0).
size([_|Rest], N) :-
    size(Rest, M),
    N is M + 1.

total([], 0).
total([Item|Rest], Sum) :-
    total(Rest, Part),
    Sum is Item + Part.

largest([Item], Item).
largest([Item, Next|Rest], Most) :-
    largest([Next|Rest], Other),
    Most is max(Item, Other).

joined([], Back, Back).
joined([Item|Front], Back, [Item|Rest]) :-
    joined(Front, Back, Rest).

backwards(List, Result) :-
    backwards(List, [], Result).

backwards([], Done, Done).
backwards([Item|Rest], Done, Result) :-
    backwards(Rest, [Item|Done], Result).

above(_, [], []).
above(Limit, [Item|Rest], [Item|Kept]) :-
    Item > Limit,
    above(Limit, Rest, Kept).
above(Limit, [Item|Rest], Kept) :-
    Item =< Limit,
    above(Limit, Rest, Kept).

insert(Item, [], [Item]).
insert(Item, [Next|Rest], [Item, Next|Rest]) :-
    Item =< Next.
insert(Item, [Next|Rest], [Next|Result]) :-
    Item > Next,
    insert(Item, Rest, Result).

ordered([], []).
ordered([Item|Rest], Result) :-
    ordered(Rest, Part),
    insert(Item, Part, Result).

power(_, 0, 1).
power(Base, N, Result) :-
    N > 0,
    M is N - 1,
    power(Base, M, Part),
    Result is Base * Part.

depth(leaf, 0).
depth(node(Left, Right), N) :-
    depth(Left, One),
    depth(Right, Other),
    N is max(One, Other) + 1.
