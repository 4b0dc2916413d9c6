; Exercises lists, recursion and strings.
(define (numbers n seed)
  (if (= n 0) '()
      (cons seed (numbers (- n 1) (modulo (* seed 75) 65537)))))
(define (merge a b)
  (cond ((null? a) b)
        ((null? b) a)
        ((< (car a) (car b)) (cons (car a) (merge (cdr a) b)))
        (else (cons (car b) (merge a (cdr b))))))
(define (alternate items)
  (if (or (null? items) (null? (cdr items))) items
      (cons (car items) (alternate (cddr items)))))
(define (sort items)
  (if (or (null? items) (null? (cdr items))) items
      (merge (sort (alternate items)) (sort (alternate (cdr items))))))
(for-each
  (lambda (n) (display (string-append (number->string n) " ")))
  (sort (numbers 600 1)))
