% Framed JSON messages, as docs/protocol.md lays down. An object is a dict. A string is any text; an atom is a word of
% our own, which needs no escapes.
:- module(darn_channel, [receive/2, send/3]).
:- set_module(base(system)).

% The engine's JSON is also a Prolog term, and read/1 is far quicker than a parser written here. Only `"key":-1` reads
% oddly, with `:-` as one token.
:- op(200, xfy, darn_json:(:-)).

%!  receive(+In, -Message) is semidet.
%   Fails once the engine has gone.
receive(In, Message) :-
    read_string(In, 4, Header),
    string_codes(Header, [A, B, C, D]),
    Length is A + (B << 8) + (C << 16) + (D << 24),
    read_string(In, Length, Body),
    string_codes(Body, Bytes),
    string_bytes(Text, Bytes, utf8),
    term_string(Term, Text, [module(darn_json), double_quotes(string), character_escapes(true)]),
    value(Term, Message).

value({}, _{}) :- !.
value({Members}, Dict) :- !,
    members(Members, Pairs),
    dict_pairs(Dict, _, Pairs).
value([Term|Terms], [Value|Values]) :- !,
    value(Term, Value),
    value(Terms, Values).
value(Value, Value).

members((Member, Members), [Pair|Pairs]) :- !,
    pair(Member, Pair),
    members(Members, Pairs).
members(Member, [Pair]) :-
    pair(Member, Pair).

pair(Name:Term, Key-Value) :-
    atom_string(Key, Name),
    value(Term, Value).
pair((Name:-Number), Key-Value) :-
    atom_string(Key, Name),
    Value is -Number.

%!  send(+Out, +Type, +Fields:dict) is det.
send(Out, Type, Fields) :-
    put_dict(_{v: 1, type: Type}, Fields, Message),
    phrase(json(Message), Pieces),
    atomics_to_string(Pieces, Text),
    string_bytes(Text, Bytes, utf8),
    length(Bytes, Length),
    forall(between(0, 3, Place),
           ( Byte is (Length >> (8 * Place)) /\ 0xff,
             put_byte(Out, Byte)
           )),
    format(Out, '~s', [Bytes]),
    flush_output(Out).

json(Number) --> { number(Number) }, !, [Number].
json([]) --> !, ['[]'].
json([Item|Items]) --> !, ['['], json(Item), more_items(Items), [']'].
json(true) --> !, [true].
json(false) --> !, [false].
json(Word) --> { atom(Word) }, !, ['"', Word, '"'].
json(Text) --> { string(Text) }, !, { string_chars(Text, Chars) }, ['"'], escaped(Chars), ['"'].
json(Dict) --> { dict_pairs(Dict, _, Pairs) }, ['{'], fields(Pairs, ''), ['}'].

more_items([]) --> [].
more_items([Item|Items]) --> [','], json(Item), more_items(Items).

fields([], _) --> [].
fields([Key-Value|Pairs], Separator) --> [Separator, '"', Key, '":'], json(Value), fields(Pairs, ',').

escaped([]) --> [].
escaped([Char|Chars]) --> { escape(Char, Piece) }, [Piece], escaped(Chars).

escape(Char, Piece) :-
    char_code(Char, Code),
    (   ( Code < 0x20 ; Char == '"' ; Char == (\) )
    ->  format(atom(Piece), '\\u~|~`0t~16r~4+', [Code])
    ;   Piece = Char
    ).
