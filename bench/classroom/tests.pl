:- begin_tests(work).

test(size_none, all(N == [0])) :- size([], N).
test(size_three, all(N == [3])) :- size([a, b, c], N).
test(total_none, all(N == [0])) :- total([], N).
test(total_three, all(N == [14])) :- total([2, 5, 7], N).
test(largest_one, all(N == [4])) :- largest([4], N).
test(largest_first, all(N == [9])) :- largest([9, 2, 5], N).
test(largest_last, all(N == [8])) :- largest([3, 1, 8], N).
test(joined_none, all(L == [[x]])) :- joined([], [x], L).
test(joined_both, all(L == [[a, b, x, y]])) :- joined([a, b], [x, y], L).
test(backwards_none, all(L == [[]])) :- backwards([], L).
test(backwards_three, all(L == [[c, b, a]])) :- backwards([a, b, c], L).
test(above_some, all(L == [[7, 9]])) :- above(5, [7, 5, 2, 9], L).
test(above_none, all(L == [[]])) :- above(5, [1, 4], L).
test(insert_middle, all(L == [[1, 3, 6]])) :- insert(3, [1, 6], L).
test(insert_equal, all(L == [[2, 2]])) :- insert(2, [2], L).
test(ordered_none, all(L == [[]])) :- ordered([], L).
test(ordered_four, all(L == [[1, 4, 6, 8]])) :- ordered([6, 1, 8, 4], L).
test(power_zero, all(N == [1])) :- power(7, 0, N).
test(power_four, all(N == [81])) :- power(3, 4, N).
test(depth_leaf, all(N == [0])) :- depth(leaf, N).
test(depth_left, all(N == [2])) :- depth(node(node(leaf, leaf), leaf), N).
test(depth_right, all(N == [3])) :- depth(node(leaf, node(leaf, node(leaf, leaf))), N).

:- end_tests(work).
