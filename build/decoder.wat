;; The loop of `src/js/decode-wasm.ts`. Memory starts with a table of the byte that each symbol stands for. The table has
;; three rows of 128: for the symbols of one character, for those that start with `}`, and for those that start with `~`.
(module
  (memory (export "memory") 0)

  ;; Decodes the text from $start up to $end in place, and returns where the decoded bytes end.
  (func (export "decode") (param $start i32) (param $end i32) (result i32)
    (local $read i32)
    (local $write i32)
    (local $index i32)
    (local.set $read (local.get $start))
    (local.set $write (local.get $start))
    (loop $next_symbol
      (if (i32.lt_u (local.get $read) (local.get $end))
        (then
          (local.set $index (i32.load8_u (local.get $read)))
          ;; The codes of `}` and `~` are 125 and 126. They choose the row, and the next character is the column.
          (if (i32.gt_u (local.get $index) (i32.const 124))
            (then
              (local.set $read (i32.add (local.get $read) (i32.const 1)))
              (local.set $index
                (i32.add
                  (i32.mul (i32.sub (local.get $index) (i32.const 124)) (i32.const 128))
                  (i32.load8_u (local.get $read))))))
          (i32.store8 (local.get $write) (i32.load8_u (local.get $index)))
          (local.set $read (i32.add (local.get $read) (i32.const 1)))
          (local.set $write (i32.add (local.get $write) (i32.const 1)))
          (br $next_symbol))))
    (local.get $write)))
