% The engine's parser for Prolog: a process of its own, which answers on its standard streams. It runs outside the
% sandbox, so it loads none of the project's code. Of directives it heeds only what they say of operators.
:- module(darn_reader, []).
:- set_module(base(system)).
:- use_module(channel).
:- use_module(reading).
:- use_module(tree).

:- dynamic has_heeded/1.
:- public main/0.

main :-
    prompt(_, ''),
    set_stream(user_input, encoding(octet)),
    set_stream(user_output, type(binary)),
    set_stream(user_output, buffer(full)),
    serve.

serve :-
    (   receive(user_input, Request)
    ->  atom_string(Type, Request.type),
        decoded(Request.text, Text),
        text_items(Text, darn_source, heed, Items),
        answer(Type, Text, Items, Reply),
        send(user_output, Type, Reply),
        serve
    ;   true
    ).

answer(parse, Text, Items, _{nodes: Nodes, characters: Length}) :-
    string_length(Text, Length),
    file_nodes(Items, Nodes).
answer(check, _, Items, _{errors: Count}) :-
    findall(error, ( item_in(Items, What), is_refused(What) ), Errors),
    length(Errors, Count).

item_in([item(_, What)|_], What).
item_in([_|Items], What) :-
    item_in(Items, What).

% A conjunction reads well, but is no clause.
is_refused(error(_)).
is_refused(term(Term, _)) :-
    ( subsumes_term((_, _), Term) ; subsumes_term(((_, _) :- _), Term) ),
    !.

heed(Goal) :-
    var(Goal),
    !.
heed((First, Second)) :- !,
    heed(First),
    heed(Second).
heed(op(Priority, Type, Names)) :- !,
    strip_module(Names, _, Plain),
    catch(op(Priority, Type, darn_source:Plain), error(_, _), true).
heed(module(_, Exports)) :- !,
    heed(Exports).
heed([First|Rest]) :- !,
    heed(First),
    heed(Rest).
heed(library(Name)) :- !,
    heed_library(library(Name)).
heed(Goal) :-
    (   loads(Goal, Files)
    ->  heed(Files)
    ;   true
    ).

loads(use_module(Files), Files).
loads(use_module(Files, _), Files).
loads(ensure_loaded(Files), Files).
loads(reexport(Files), Files).

heed_library(Library) :-
    (   ground(Library),
        \+ has_heeded(Library),
        assertz(has_heeded(Library)),
        catch(library_header(Library, Header), error(_, _), fail)
    ->  heed(Header)
    ;   true
    ).

library_header(Library, Header) :-
    absolute_file_name(Library, Path, [file_type(prolog), access(read)]),
    setup_call_cleanup(open(Path, read, In, [encoding(utf8)]), first_module(In, Header), close(In)).

first_module(In, Header) :-
    read_term(In, Term, []),
    directive(Term, Goal),
    (   Goal = module(_, _)
    ->  Header = Goal
    ;   first_module(In, Header)
    ).
