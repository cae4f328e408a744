//! Finds assignments to variables that outlive a call, in a function as Lua 5.4 dumps it.
//!
//! Such a variable would carry state from one game or sampled world into the next.

const HEADER_BYTES: usize = 32;
const SET_UPVALUE: u32 = 10;
/// In place of a difference, this says that an instruction's line is in a list of its own.
const ABSOLUTE_LINE: i8 = -128;

#[derive(Debug, PartialEq, Eq)]
pub struct Assignment {
    /// The index among the function's upvalues, from 0.
    pub upvalue: usize,
    pub line: usize,
}

/// The assignments to upvalues of the dumped function, by itself or by those that it makes.
pub fn assignments(dump: &[u8]) -> Vec<Assignment> {
    let function = Reader(&dump[HEADER_BYTES..]).function().expect("Lua has made the dump");
    function.assignments
}

struct Function {
    /// For each upvalue, its index in the enclosing function, unless it is a local of that.
    outer: Vec<Option<usize>>,
    assignments: Vec<Assignment>,
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn bytes(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(..count)
    }

    fn number(&mut self) -> Option<usize> {
        let mut number = 0;
        loop {
            let byte = self.bytes(1)?[0];
            number = number << 7 | usize::from(byte & 0x7f);
            if byte >= 0x80 {
                return Some(number);
            }
        }
    }

    fn string(&mut self) -> Option<()> {
        let length = self.number()?.saturating_sub(1);
        self.bytes(length).map(drop)
    }

    fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        (0..self.number()?).map(|_| item(self)).collect()
    }

    fn constant(&mut self) -> Option<()> {
        const NUMBER: u8 = 3;
        const STRING: u8 = 4;
        match self.bytes(1)?[0] & 0xf {
            NUMBER => self.bytes(8).map(drop),
            STRING => self.string(),
            _ => Some(()),
        }
    }

    /// The line of each instruction of a function that starts on `line`.
    fn lines(&mut self, mut line: usize) -> Option<Vec<usize>> {
        let differences = self.list(|reader| Some(reader.bytes(1)?[0] as i8))?;
        let mut absolute = self.list(|reader| reader.number().and(reader.number()))?.into_iter();
        let next = |difference| {
            line = match difference {
                ABSOLUTE_LINE => absolute.next()?,
                _ => line.checked_add_signed(difference.into())?,
            };
            Some(line)
        };
        differences.into_iter().map(next).collect()
    }

    fn function(&mut self) -> Option<Function> {
        self.string()?;
        let first_line = self.number()?;
        self.number()?;
        self.bytes(3)?;
        let code =
            self.list(|reader| Some(u32::from_ne_bytes(reader.bytes(4)?.try_into().ok()?)))?;
        self.list(Self::constant)?;
        let outer = self.list(|reader| {
            reader.bytes(3).map(|bytes| (bytes[0] == 0).then_some(bytes[1].into()))
        })?;
        let inner = self.list(Self::function)?;
        let lines = self.lines(first_line)?;
        self.list(|reader| reader.string().and(reader.number()).and(reader.number()))?;
        self.list(Self::string)?;

        let own =
            code.iter().zip(lines).filter(|(instruction, _)| *instruction & 0x7f == SET_UPVALUE);
        let own = own.map(|(instruction, line)| Assignment {
            upvalue: (instruction >> 16 & 0xff) as usize,
            line,
        });
        let passed_on = inner.iter().flat_map(|function| {
            let outward = |each: &Assignment| {
                Some(Assignment { upvalue: function.outer[each.upvalue]?, ..*each })
            };
            function.assignments.iter().filter_map(outward)
        });
        Some(Function { outer, assignments: own.chain(passed_on).collect() })
    }
}
