\set customer random(1, 5000)
\set item random_zipfian(1, 2000, 1.2)
\set quantity random(1, 7)
BEGIN;
SELECT title, price FROM items WHERE id = :item;
UPDATE items SET stock = stock - :quantity WHERE id = :item;
INSERT INTO sales (customer, item, quantity, day)
  VALUES (:customer, :item, :quantity, '2023-01-01');
UPDATE customers SET balance = balance + :quantity * price
  FROM items WHERE customers.id = :customer AND items.id = :item;
SELECT day, title FROM sales JOIN items ON items.id = item
  WHERE customer = :customer ORDER BY day DESC LIMIT 5;
END;
