SELECT region, sum(quantity * price), round(avg(quantity), 4), count(*)
  FROM sales JOIN items ON items.id = item
             JOIN customers ON customers.id = customer
  GROUP BY region ORDER BY region;
SELECT date_trunc('month', day::timestamp), count(DISTINCT customer),
       sum(quantity) FILTER (WHERE title LIKE '%steel%')
  FROM sales JOIN items ON items.id = item GROUP BY 1 ORDER BY 1;
SELECT place, sum(total)
  FROM (SELECT rank() OVER own AS place, sum(quantity) OVER own AS total
        FROM sales WINDOW own AS (PARTITION BY customer ORDER BY day, id)) s
  GROUP BY place ORDER BY place;
SELECT name, sum(quantity) FROM sales JOIN customers ON customers.id = customer
  WHERE NOT EXISTS (SELECT FROM items WHERE items.id = item AND stock < 990)
  GROUP BY name ORDER BY 2 DESC, name LIMIT 20;
SELECT count(*) FROM sales s
  WHERE id % 10 = 0
    AND quantity > (SELECT avg(quantity) FROM sales WHERE customer = s.customer);
SELECT sum(balance) FROM customers;
