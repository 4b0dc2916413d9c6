"""The commands that a web shop sends to Redis.

An empty line ends each visit. No reply depends on the clock or on the order
of a hash table.
"""

import random


def commands(visits: int) -> str:
    rng = random.Random(1)
    lines: list[str] = []
    for visit in range(visits):
        user = int(rng.paretovariate(0.3)) % 20000
        item = int(rng.paretovariate(0.4)) % 5000
        cart, day = f"cart:{user}", visit // 10000
        lines += [f"INCR rate:{user}", f"EXPIRE rate:{user} 86400",
                  f"GET session:{user}"]
        lines += rng.choices([
            [f"SET session:{user} {rng.getrandbits(256):x} EX 86400",
             f"SADD visitors:{day} {user}", f"SCARD visitors:{day}"],
            [f"HMGET item:{item} name price stock",
             f"ZINCRBY popular 1 item:{item}", f"ZREVRANK popular item:{item}",
             f"LPUSH seen:{user} {item}", f"LTRIM seen:{user} 0 19"],
            ["ZREVRANGE popular 0 9 WITHSCORES", f"LRANGE seen:{user} 0 -1",
             f"MGET page:{item} page:{item + 1} page:{item + 2}"],
            [f"HINCRBY {cart} {item % 100} 1", f"HGETALL {cart}",
             f"SISMEMBER visitors:{day} {user}"],
            ["MULTI", f"HINCRBY item:{item} stock -1", f"DEL {cart}",
             f"RPUSH orders {user}:{item}", "EXEC", "LPOP orders"],
            [f"HSET item:{item} name article-{item} price {visit % 997}.95",
             f"SET page:{item} {'<p>text</p>' * rng.randrange(1, 60)}"],
        ], weights=[2, 8, 4, 3, 1, 1])[0]
        lines.append("")
    return "".join(f"{line}\n" for line in lines)
