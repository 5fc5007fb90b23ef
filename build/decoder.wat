;; The loops of `src/js/decode-wasm.ts`. Memory starts with three tables:
;;
;;     0  The byte that each symbol stands for, in three rows of 128: for the symbols of one character, for those that
;;        start with `}`, and for those that start with `~`.
;;   384  Two bytes for each opcode: the streams of its operands, or 0 for none.
;;   896  Four bytes for each stream: the address of its next byte. The opcodes are stream 1.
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
    (local.get $write))

  ;; Merges the streams of `scripts/split-code.js` into the code that they were split from, from $write up to $end.
  (func (export "merge") (param $write i32) (param $end i32)
    (local $awaited i32) ;; The streams of the operands that are still to come. The next one is in the low byte.
    (local $cursor i32)
    (local $read i32)
    (local $byte i32)
    (loop $next_byte
      (if (i32.ge_u (local.get $write) (local.get $end)) (then (return)))
      (if (local.get $awaited)
        (then
          (local.set $cursor (i32.shl (i32.and (local.get $awaited) (i32.const 255)) (i32.const 2)))
          (local.set $read (i32.load offset=896 (local.get $cursor)))
          (local.set $byte (i32.load8_u (local.get $read)))
          (i32.store offset=896 (local.get $cursor) (i32.add (local.get $read) (i32.const 1)))
          ;; A byte below 128 ends the operand.
          (local.set $awaited
            (select
              (i32.shr_u (local.get $awaited) (i32.const 8))
              (local.get $awaited)
              (i32.lt_u (local.get $byte) (i32.const 128)))))
        (else
          (local.set $read (i32.load (i32.const 900)))
          (local.set $byte (i32.load8_u (local.get $read)))
          (i32.store (i32.const 900) (i32.add (local.get $read) (i32.const 1)))
          (local.set $awaited (i32.load16_u offset=384 (i32.shl (local.get $byte) (i32.const 1))))))
      (i32.store8 (local.get $write) (local.get $byte))
      (local.set $write (i32.add (local.get $write) (i32.const 1)))
      (br $next_byte))))
