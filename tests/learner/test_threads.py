from threadpoolctl import threadpool_info, threadpool_limits

from gssl.threads import one_blas_thread


def blas_threads():
    libraries = [info for info in threadpool_info() if info["user_api"] == "blas"]
    return {info["num_threads"] for info in libraries if info.get("threading_layer") != "openmp"}


def test_jobs_that_overlap_give_the_threads_back_when_the_last_one_ends():
    with threadpool_limits(2, "blas"):
        first, second = one_blas_thread(), one_blas_thread()
        first.__enter__()
        second.__enter__()
        first.__exit__(None, None, None)
        assert blas_threads() == {1}
        second.__exit__(None, None, None)
        assert blas_threads() == {2}
