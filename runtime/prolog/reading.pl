% Source text as terms, by SWI-Prolog's own reader. Nothing that is read is run.
:- module(darn_reading, [decoded/2, text_items/4, directive/2, unit_border/2, position_span/3]).
:- set_module(base(system)).

:- meta_predicate text_items(+, +, 1, -).

%!  decoded(+Bytes, -Text) is det.
%   Bytes has a character for each byte. What is not UTF-8 is taken as Latin-1.
decoded(Bytes, Text) :-
    string_codes(Bytes, Codes),
    string_bytes(Decoded, Codes, utf8),
    (   string_bytes(Decoded, Codes, utf8)
    ->  Text = Decoded
    ;   string_codes(Text, Codes)
    ).

%!  text_items(+Text, +Module, :Heed, -Items) is det.
%   Each item is item(End, What), where End counts characters and What is term(Term, Positions) or error(Line). Heed is
%   called on each directive before the next term is read.
text_items(Text, Module, Heed, Items) :-
    without_preamble(Text, Plain),
    setup_call_cleanup(open_string(Plain, In), items(In, Module, Heed, Items), close(In)).

% The loader skips a byte order mark and a #! line. Here they must keep their length.
without_preamble(Text, Plain) :-
    (   string_concat("\uFEFF", Rest, Text)
    ->  string_concat(" ", Rest, Plain)
    ;   string_concat("#!", Rest, Text)
    ->  string_concat("% ", Rest, Plain)
    ;   Plain = Text
    ).

items(In, Module, Heed, Items) :-
    next_item(In, Module, What),
    character_count(In, End),
    (   What = term(Term, _),
        Term == end_of_file
    ->  Items = []
    ;   Items = [item(End, What)|More],
        forall(( What = term(Term, _), directive(Term, Goal) ), ignore(call(Heed, Goal))),
        items(In, Module, Heed, More)
    ).

next_item(In, Module, What) :-
    Options = [module(Module), subterm_positions(Positions), quasi_quotations(_)],
    catch(( read_term(In, Term, Options),
            What = term(Term, Positions)
          ),
          error(syntax_error(_), Context),
          error_item(In, Context, What)).

error_item(_, stream(_, Line, _, _), error(Line)) :- !.
error_item(In, _, error(Line)) :-
    line_count(In, Line).

%!  directive(@Term, -Goal) is semidet.
directive(Term, Goal) :-
    nonvar(Term),
    ( Term = (:- Goal) ; Term = (?- Goal) ),
    nonvar(Goal),
    !.

%!  unit_border(+What, ?Side) is semidet.
%   The item begins or ends a unit of tests.
unit_border(term(Term, _), Side) :-
    directive(Term, Goal),
    strip_module(Goal, _, Plain),
    callable(Plain),
    functor(Plain, Name, _, _),
    border(Name, Side).

border(begin_tests, begin).
border(end_tests, end).

position_span(Positions, Start, End) :-
    arg(1, Positions, Start),
    arg(2, Positions, End).
