import resource
from concurrent.futures import ThreadPoolExecutor

from tests.stack import deep_stack

TURNS = 2000


def loop_at(depth):
    if depth:
        return loop_at(depth - 1)
    for _ in range(TURNS):
        (lambda: None)()
    return None


def test_no_depth_makes_a_loop_take_a_new_page_of_memory_for_each_turn():
    @deep_stack
    def page_faults():
        before = resource.getrusage(resource.RUSAGE_SELF).ru_minflt
        for depth in range(400):
            loop_at(depth)
        return resource.getrusage(resource.RUSAGE_SELF).ru_minflt - before

    # A thread has a stack of its own, which the tests' runner has not made room in.
    with ThreadPoolExecutor(1) as thread:
        assert thread.submit(page_faults).result() < TURNS / 2
