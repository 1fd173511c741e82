def remember(M, H, a):
    return a * M + (1 - a) * H


def memory_after(hidden, a):
    M = 0 * hidden[0]
    for H in hidden:
        M = remember(M, H, a)
    return M
