% Cases: what the command does once its files are loaded is done again for each input. The standard streams stay the
% real ones, with files behind them, so that prompts and the top level print just what they would.
:- module(darn_feeding, [prepare_feeding/0, begin_feeding/0, feed/2, inputs_like/2]).
:- set_module(base(system)).
:- use_module(library(lists), [member/2]).
:- use_module(library(unix), [dup/2]).
:- use_module(coverage).
:- use_module(limits).
:- use_module(outcomes).
:- use_module(reading).
:- use_module(swapping).
:- use_module(varying).

:- dynamic
    files/2,        % the input's, the output's
    deferred/2,     % When, Goal
    preamble/2.     % what loading printed, and the prompt that it left

most_output_bytes(1_000_000).
tracing_factor(20).
stack_bytes(256_000_000).

%!  prepare_feeding is det.
%   To be called before the program is loaded.
prepare_feeding :-
    tmp_file(input, Input),
    tmp_file(output, Output),
    assertz(files(Input, Output)),
    nb_setval('$darn_defers', true),
    fresh_output.

:- multifile user:term_expansion/2.
:- dynamic user:term_expansion/2.

user:term_expansion((:- Directive), []) :-
    nb_current('$darn_defers', true),
    nonvar(Directive),
    ( Directive = initialization(Goal), When = loaded ; Directive = initialization(Goal, When), When == main ),
    prolog_load_context(module, Module),
    module_property(Module, class(user)),
    assertz(deferred(When, Module:Goal)).

begin_feeding :-
    printed(Text),
    prompt(Prompt, Prompt),
    assertz(preamble(Text, Prompt)).

fresh_output :-
    files(_, Output),
    flush_output(user_output),
    setup_call_cleanup(open(Output, write, Out), dup(Out, 1), close(Out)),
    set_stream(user_output, line_position(0)).

printed(Bytes) :-
    files(_, Output),
    flush_output(user_output),
    most_output_bytes(Most),
    setup_call_cleanup(open(Output, read, In, [type(binary)]), read_string(In, Most, Bytes), close(In)).

fresh_input(Bytes) :-
    files(Input, _),
    read_string(user_input, _, _),
    setup_call_cleanup(open(Input, write, Out, [type(binary)]), write(Out, Bytes), close(Out)),
    setup_call_cleanup(open(Input, read, In, [type(binary)]), dup(In, 0), close(In)),
    preamble(_, Prompt),
    prompt(_, Prompt),
    prompt1(Prompt).

feed(Request, Reply) :-
    _{variant: Variant, input: Input, steps: Steps, ms: Ms} :< Request,
    stack_bytes(Bytes),
    statistics(inferences, Before),
    (   with_variant(Variant, with_stack_limit(Bytes, session(Input, limit(Steps, Ms), Ending, Output)))
    ->  true
    ;   Ending = halted(1), Output = ""
    ),
    statistics(inferences, After),
    Used is After - Before,
    reply(Ending, Output, Plain),
    (   Request.traced == true
    ->  traced_reply(Input, Ending, Used, Ms, Traced),
        put_dict(Traced, Plain, Reply)
    ;   Reply = Plain
    ).

traced_reply(Input, Ending, Used, Ms, _{places: Places, steps: Steps}) :-
    (   Ending = halted(_)
    ->  Steps = Used
    ;   Steps = 0
    ),
    tracing_factor(Factor),
    Most is (Steps + 5000) * Factor,
    with_tracing(session(Input, limit(Most, Ms), _, _)),
    take_trace(Trace),
    trace_places(Trace, [], Places).

reply(halted(0), Output, _{status: passed, output: Output}) :- !.
reply(halted(Status), Output, _{status: failed, output: Output, detail: Detail}) :- !,
    format(string(Detail), 'exits with ~w', [Status]).
reply(Ending, _, _{status: Status, output: ""}) :-
    outcome_result(Ending, [Status, _]).

session(Input, Limit, Ending, Output) :-
    fresh_input(Input),
    fresh_output,
    limited(start_up, Limit, Own),
    ( Own = assertion(_) -> Ending = halted(2) ; Ending = Own ),
    nodebug,
    preamble(Preamble, _),
    printed(Printed),
    string_concat(Preamble, Printed, Output).

% As swipl goes on after loading. It always ends by halting.
start_up :-
    forall(deferred(loaded, Goal), ignore(catch(Goal, Ball, pass_on(Ball)))),
    '$cmd_option_val'(goals, [_Ours|Texts]),
    forall(member(Text, Texts), ( term_to_atom(Goal, Text), must_succeed(user:Goal) )),
    (   deferred(main, Main)
    ->  must_succeed(Main)
    ;   current_prolog_flag(toplevel_goal, Toplevel),
        toplevel(Toplevel)
    ),
    halt(0).

must_succeed(Goal) :-
    (   catch(Goal, Ball, ( pass_on(Ball), halt(2) ))
    ->  true
    ;   halt(1)
    ).

toplevel(Goal) :-
    (   memberchk(Goal, [default, prolog])
    ->  query_loop
    ;   must_succeed(user:Goal)
    ).

% swipl enters it again after an exception.
query_loop :-
    repeat,
    catch('$query_loop', Ball, ( pass_on(Ball), print_message(error, Ball), fail )),
    !.

:- multifile user:message_hook/3.
:- dynamic user:message_hook/3.

% The top level catches every exception, and prints it.
user:message_hook(Message, _, _) :-
    is_limited,
    nb_current('$darn_defers', true),
    (   Message = unhandled_exception(Ball)
    ->  true
    ;   Ball = Message
    ),
    (   Ball == inference_limit_exceeded
    ->  stop(endless)
    ;   pass_on(Ball),
        fail
    ).

%!  inputs_like(+Request, -Inputs:list) is det.
%   There are none unless the cases' inputs are terms.
inputs_like(Request, Inputs) :-
    findall(Names-Term, ( member(Bytes, Request.inputs), input_term(Bytes, Term, Names) ), Seeds),
    varied(Seeds, Request.count, Request.seed, Queries),
    findall(Input, ( member(Names-Term, Queries), input_bytes(Term, Names, Input) ), Inputs).

input_term(Bytes, Term, Names) :-
    decoded(Bytes, Text),
    catch(term_string(Term, Text, [variable_names(Names), module(user)]), error(_, _), fail),
    compound(Term).

input_bytes(Term, Names, Bytes) :-
    format(string(Text), '~W', [Term, [quoted(true), variable_names(Names), module(user), fullstop(true), nl(true)]]),
    string_bytes(Text, Codes, utf8),
    string_codes(Bytes, Codes).
