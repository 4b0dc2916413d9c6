CREATE TABLE customers (id int PRIMARY KEY, name text, region int,
                        balance numeric(12, 2));
CREATE TABLE items (id int PRIMARY KEY, title text, price numeric(8, 2),
                    stock int);
CREATE TABLE sales (id serial PRIMARY KEY, customer int, item int,
                    quantity int, day date);
INSERT INTO customers
  SELECT n, 'customer ' || n * 7919 % 10007, n % 25, 0
  FROM generate_series(1, 5000) n;
INSERT INTO items
  SELECT n, (ARRAY['red', 'green', 'steel', 'oak'])[1 + n % 4] || ' part ' || n,
         1 + n * 37 % 9000 / 100.0, 1000
  FROM generate_series(1, 2000) n;
INSERT INTO sales (customer, item, quantity, day)
  SELECT 1 + n * 31 % 5000, 1 + n * 17 % 1999, 1 + n % 7,
         date '2020-01-01' + n % 1000
  FROM generate_series(1, 100000) n;
CREATE INDEX ON sales (customer);
VACUUM ANALYZE customers, items, sales;
