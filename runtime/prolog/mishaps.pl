% Which answers to generated queries count against a patch. A column has answer(Text, IsMishap, DistinctSolutions) for
% each query, and the first column is that of the unpatched program.
:- module(darn_mishaps, [marked/3]).
:- set_module(base(system)).
:- use_module(library(lists), [member/2, nth1/3]).

%!  marked(+Columns, +Modes:list(Mode-IsTested), -Marked) is det.
%   Each column of Marked is a list of [Text, IsMishap].
marked([Unpatched|Columns], Modes, [Forgiven|Marked]) :-
    findall([Text, IsMishap],
            ( nth1(Row, Unpatched, answer(Text, Own, _)),
              ( is_common_mishap(Row, Columns) -> IsMishap = true ; IsMishap = Own )
            ),
            Forgiven),
    findall(Own, ( member(Column, Columns), marked_column(Column, [Unpatched|Columns], Modes, Own) ), Marked).

% The unpatched program may give up before it gets to what goes wrong with every patch. That says nothing of any.
is_common_mishap(Row, Columns) :-
    Columns \== [],
    \+ ( member(Column, Columns), nth1(Row, Column, answer(_, false, _)) ).

% A clause that is too general shows itself by a second answer, which a test of the first one does not see.
marked_column(Column, All, Modes, Marked) :-
    findall(Mode, is_relation(Column, All, Modes, Mode), Relations),
    findall([Text, IsMishap],
            ( nth1(Row, Column, answer(Text, Own, Count)),
              ( Count > 1, wants_one(Row, All, Modes, Relations) -> IsMishap = true ; IsMishap = Own )
            ),
            Marked).

% A test's own query has several answers: with every patch, or with this one as without any.
is_relation(Column, [Unpatched|Columns], Modes, Mode) :-
    nth1(Row, Modes, Mode-true),
    has_several(Row, Column),
    once(( has_several(Row, Unpatched) ; forall(member(Other, Columns), has_several(Row, Other)) )).

has_several(Row, Column) :-
    nth1(Row, Column, answer(_, _, Count)),
    Count > 1.

wants_one(Row, All, Modes, Relations) :-
    nth1(Row, Modes, Mode-_),
    \+ memberchk(Mode, Relations),
    All = [Unpatched|_],
    \+ has_several(Row, Unpatched),
    once(( member(Column, All), nth1(Row, Column, answer(_, false, 1)) )).
