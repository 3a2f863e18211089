% Watches the user's files load, for what would spoil the tests: syntax errors, and directives that read or never end.
:- module(darn_loading,
          [watch_loading/2, end_of_loading/0, has_read_input/1, load_diagnostics/2, error_elsewhere/2, load_notes/2]).
:- set_module(base(system)).
:- use_module(program).
:- use_module(reading).

:- meta_predicate watch_loading(+, 1).
:- dynamic
    watching/2,         % the timer, what to call with a reason if loading is stuck
    last_directive/2,   % Path, Line: if it is the last term that was loaded
    has_read_input/1,   % where
    syntax_error/4.     % Path, Line, Column, Message

% The input is empty. So a first read leaves it at its end, and a second is an error.
watch_loading(Seconds, GiveUp) :-
    set_stream(user_input, eof_action(error)),
    thread_create(time_loading(Seconds), Timer, [detached(true)]),
    assertz(watching(Timer, GiveUp)).

% A file that is loading heeds no signal, so it is this thread that gives up.
time_loading(Seconds) :-
    thread_self(Timer),
    (   thread_get_message(Timer, loaded, [timeout(Seconds)])
    ->  true
    ;   place(Place),
        give_up(endless(Place))
    ).

give_up(Reason) :-
    forall(watching(_, GiveUp), call(GiveUp, Reason)).

end_of_loading :-
    note_reading,
    set_stream(user_input, eof_action(reset)),
    forall(retract(watching(Timer, _)),
           catch(thread_send_message(Timer, loaded), error(existence_error(_, _), _), true)).

note_reading :-
    (   \+ has_read_input(_),
        \+ stream_property(user_input, end_of_stream(not))
    ->  place(Place),
        assertz(has_read_input(Place))
    ;   true
    ).

place(Place) :-
    (   last_directive(Path, Line)
    ->  file_base_name(Path, Name),
        format(string(Place), 'the directive at ~w:~d', [Name, Line])
    ;   Place = "a goal that runs before the tests"
    ).

:- multifile user:message_hook/3, user:term_expansion/2.
:- dynamic user:message_hook/3, user:term_expansion/2.

user:term_expansion(Term, _) :-
    watching(_, _),
    prolog_load_context(module, Module),
    module_property(Module, class(user)),
    note_reading,
    retractall(last_directive(_, _)),
    directive(Term, _),
    source_location(Path, Line),
    assertz(last_directive(Path, Line)),
    fail.

user:message_hook(Message, _, _) :-
    watching(_, _),
    raised(Message, permission_error(input, past_end_of_stream, _)),
    place(Place),
    give_up(reads(Place)),
    fail.
user:message_hook(Message, error, _) :-
    watching(_, _),
    raised(Message, existence_error(Kind, File)),
    memberchk(Kind, [file, source_sink]),
    \+ source_location(_, _),
    give_up(missing(File)),
    fail.
user:message_hook(error(syntax_error(What), Context), error, _) :-
    watching(_, _),
    source_location(Path, _),
    ( Context = file(_, Line, Column, _) ; Context = stream(_, Line, Column, _) ),
    format(string(Words), '~w', [What]),
    split_string(Words, "_", "", Parts),
    atomic_list_concat(Parts, ' ', Message),
    assertz(syntax_error(Path, Line, Column, Message)),
    fail.

raised(error(Formal, _), Formal).
raised(initialization_exception(error(Formal, _)), Formal).
raised(initialization_error(_, error(Formal, _), _), Formal).
raised(init_goal(goal_raised(error(Formal, _)), _, _), Formal).

%!  load_diagnostics(+Root, -Diagnostics:list) is det.
%   The syntax errors in what may be patched.
load_diagnostics(Root, Diagnostics) :-
    findall(_{file: Name, line: Line, column: Column, message: Text},
            ( syntax_error(Path, Line, Offset, Message),
              in_program(Root, Path, Line, File),
              atom_string(File, Name),
              Column is Offset + 1,
              format(string(Text), 'syntax error: ~w', [Message])
            ),
            Diagnostics).

in_program(Root, Path, Line, File) :-
    source(File, _, _, _),
    atomic_list_concat([Root, /, File], Path),
    \+ chunk(_, File, _, _, tests, error(Line)).

%!  error_elsewhere(+Root, -Text) is nondet.
%   A syntax error among the tests, or in an excluded file.
error_elsewhere(Root, Text) :-
    syntax_error(Path, Line, _, Message),
    \+ in_program(Root, Path, Line, _),
    file_base_name(Path, Name),
    format(string(Text), '~w:~d has a syntax error (~w), but darn may not patch that part', [Name, Line, Message]).

load_notes(Root, Notes) :-
    findall(Note, note(Root, Note), All),
    sort(All, Notes).

note(Root, Note) :-
    error_elsewhere(Root, Note).
note(_, Note) :-
    has_read_input(Place),
    format(string(Note), '~w reads standard input, which darn leaves empty', [Place]).
