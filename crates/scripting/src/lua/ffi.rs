//! The calls between Lua and the host during play, through Lua's C interface. This is the project's
//! only `unsafe` code: a call with a number and two zones takes 70 ns this way, and 216 ns through
//! mlua's safe `create_function`, measured side by side.
//!
//! Invariants:
//! 1. `RUN` is null, or points to the run that the innermost [`Interpreter::call`] has borrowed
//!    mutably. Only a host function uses it, and host functions never run Lua code.
//! 2. Lua raises an error by `longjmp`. No value with a destructor is alive in a Rust frame when a
//!    function that can raise is called, and no panic unwinds into Lua.
//! 3. No function here pushes more than the 20 values for which Lua guarantees room, except after
//!    `lua_checkstack`.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::ffi::{CStr, c_int, c_void};
use std::marker::PhantomData;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::ptr;

use mlua::ffi::{self, lua_Debug, lua_State};
use mlua::{Function, LightUserData, Lua, LuaOptions, RegistryKey, StdLib, Table};

use super::metering::STRIDE;
use super::operation::Operation;
use super::traces::Run;
use super::value::{Handle, Value};
use crate::definition::Definition;
use crate::limits::{MAX_LISTED, MAX_MEMORY_MIB, MAX_STEPS};
use crate::table::Fault;

pub type HostFunction = fn(&Definition, Arguments<'_>) -> Result<Operation, Fault>;

/// The name of the user's chunk, by which its lines are told from those of the host's own Lua.
pub const CHUNK: &CStr = c"=rules";
/// Its address is the key under which an object holds its handle. No script can get at it.
static HANDLE: u8 = 0;

thread_local! {
    static RUN: Cell<*mut c_void> = const { Cell::new(ptr::null_mut()) };
    static WORK: Cell<usize> = const { Cell::new(0) };
    static LINE: Cell<Option<usize>> = const { Cell::new(None) };
    static FAULT: RefCell<Option<Fault>> = const { RefCell::new(None) };
    static PANIC: RefCell<Option<Box<dyn Any + Send>>> = const { RefCell::new(None) };
}

fn handle_key() -> *mut c_void {
    (&raw const HANDLE).cast_mut().cast()
}

/// Values on Lua's stack: the arguments of a host function, or the results of a script's.
#[derive(Clone, Copy)]
pub struct Arguments<'a> {
    state: *mut lua_State,
    first: c_int,
    count: usize,
    stack: PhantomData<&'a ()>,
}

impl<'a> Arguments<'a> {
    #[inline]
    pub fn len(self) -> usize {
        self.count
    }

    /// The value at `index`, from 0. Past the last it is `nil`.
    #[inline(always)]
    pub fn get(self, index: usize) -> Value<'a> {
        if index >= self.count {
            return Value::Nil;
        }
        let state = self.state;
        let at = self.first + index as c_int;
        // SAFETY: the value stays on the stack for `'a`, and none of these functions can raise.
        unsafe {
            // Tests in a row are predicted better than a jump through a table.
            if ffi::lua_isinteger(state, at) != 0 {
                return Value::Integer(ffi::lua_tointeger(state, at));
            }
            let kind = ffi::lua_type(state, at);
            if kind == ffi::LUA_TTABLE {
                ffi::lua_rawgetp(state, at, handle_key());
                let code = ffi::lua_tointeger(state, -1);
                ffi::lua_settop(state, -2);
                if code == 0 { Value::Other } else { Value::Handle(Handle::of_code(code)) }
            } else if kind == ffi::LUA_TSTRING {
                let mut length = 0;
                let start = ffi::lua_tolstring(state, at, &mut length);
                Value::Text(std::slice::from_raw_parts(start.cast(), length))
            } else if kind == ffi::LUA_TNUMBER {
                let number = ffi::lua_tonumber(state, at);
                if number.fract() == 0.0 {
                    Value::Integer(number as i64)
                } else {
                    Value::Number(number)
                }
            } else if kind == ffi::LUA_TBOOLEAN {
                Value::Flag(ffi::lua_toboolean(state, at) != 0)
            } else if kind == ffi::LUA_TNIL {
                Value::Nil
            } else {
                Value::Other
            }
        }
    }
}

/// `objects` is the stack index of the table of all objects by their codes. It can raise.
#[inline]
unsafe fn push(state: *mut lua_State, objects: c_int, value: Value<'_>) {
    // SAFETY: the caller has room for one value.
    unsafe {
        match value {
            Value::Nil | Value::Other => ffi::lua_pushnil(state),
            Value::Flag(flag) => ffi::lua_pushboolean(state, flag.into()),
            Value::Integer(number) => ffi::lua_pushinteger(state, number),
            Value::Number(number) => ffi::lua_pushnumber(state, number),
            Value::Text(text) => _ = ffi::lua_pushlstring(state, text.as_ptr().cast(), text.len()),
            Value::Handle(handle) => _ = ffi::lua_rawgeti(state, objects, handle.code()),
        }
    }
}

#[inline]
unsafe fn push_list(
    state: *mut lua_State,
    objects: c_int,
    length: usize,
    handles: impl Iterator<Item = Handle>,
) {
    // SAFETY: the caller has room for two values, and passes an iterator with no destructor.
    unsafe {
        ffi::lua_createtable(state, length as c_int, 0);
        for (index, handle) in (1..).zip(handles) {
            push(state, objects, Value::Handle(handle));
            ffi::lua_rawseti(state, -2, index);
        }
    }
}

/// Runs a host function, and returns its value, or `None` for the round's list. On failure it leaves
/// the cause in `FAULT` or `PANIC`.
#[inline(always)]
fn answer(
    function: HostFunction,
    run: Option<&mut Run<'_, '_>>,
    arguments: Arguments<'_>,
) -> Result<Option<Value<'static>>, ()> {
    let attempt = || {
        let run =
            run.ok_or("the table can be used only in `deal`, an action, a bot or a metric")?;
        let definition = run.round.definition.0;
        let operation = function(definition, arguments)?;
        let answer = run.answer(&operation)?;
        Ok((!operation.gives_list()).then(|| operation.value(definition, answer)))
    };
    match catch_unwind(AssertUnwindSafe(attempt)) {
        Ok(answered) => answered.map_err(|fault| FAULT.set(Some(fault))),
        Err(panic) => {
            PANIC.set(Some(panic));
            Err(())
        }
    }
}

/// The upvalues are the address of a [`HostFunction`], and the table of objects.
unsafe extern "C-unwind" fn trampoline(state: *mut lua_State) -> c_int {
    // SAFETY: `Interpreter::function` has set the upvalues, and invariants 1 and 2 hold.
    unsafe {
        let function = *ffi::lua_touserdata(state, ffi::lua_upvalueindex(1)).cast::<HostFunction>();
        let objects = ffi::lua_upvalueindex(2);
        let arguments = Arguments {
            state,
            first: 1,
            count: ffi::lua_gettop(state) as usize,
            stack: PhantomData,
        };
        let run = RUN.get().cast::<Run<'_, '_>>();
        match answer(function, run.as_mut(), arguments) {
            Ok(Some(value)) => push(state, objects, value),
            Ok(None) => {
                let list = &(*run).round.list;
                push_list(state, objects, list.len(), list.iter().copied().map(Handle::Card));
            }
            Err(()) => {
                ffi::lua_pushnil(state);
                ffi::lua_error(state)
            }
        }
        1
    }
}

/// Counts a stride of the running call, and returns the length of the next. A step counts for more
/// where memory is large, since one that copies a long string takes long.
unsafe extern "C-unwind" fn count_steps(state: *mut lua_State) -> c_int {
    const FREE_KIB: usize = 4096;
    // SAFETY: the message is stored before the error is raised.
    unsafe {
        let kib = ffi::lua_gc(state, ffi::LUA_GCCOUNT) as usize;
        WORK.set(WORK.get() + STRIDE * (1 + kib.saturating_sub(FREE_KIB) / 16));
        ffi::lua_pushinteger(state, STRIDE as i64);
        if WORK.get() > MAX_STEPS {
            let limits = format!("{MAX_STEPS} steps or {MAX_MEMORY_MIB} MiB for one move");
            FAULT.set(Some(
                format!("this goes past the limit of {limits}. Is a loop or a recursion endless?")
                    .into(),
            ));
            drop(limits);
            ffi::lua_error(state);
        }
    }
    1
}

/// Notes the innermost line of the user's file while the stack of an error is still there.
unsafe extern "C-unwind" fn note_line(state: *mut lua_State) -> c_int {
    // SAFETY: `lua_getinfo` fills the fields that are read, and `lua_Debug` is plain data.
    unsafe {
        let mut frame: lua_Debug = std::mem::zeroed();
        let mut level = 0;
        while LINE.get().is_none() && ffi::lua_getstack(state, level, &mut frame) != 0 {
            ffi::lua_getinfo(state, c"Sl".as_ptr(), &mut frame);
            if CStr::from_ptr(frame.source) == CHUNK {
                LINE.set(frame.currentline.try_into().ok());
            }
            level += 1;
        }
    }
    1
}

/// What a call pushes for the script.
struct Call<'a> {
    objects: c_int,
    entry: i64,
    values: &'a [Value<'a>],
    list: Option<&'a [u16]>,
}

/// Pushing a text or a list can fail for lack of memory, so it is done under protection too.
unsafe extern "C-unwind" fn enter(state: *mut lua_State) -> c_int {
    // SAFETY: `Interpreter::call` passes the address of a `Call` that outlives this function.
    unsafe {
        let call = &*ffi::lua_touserdata(state, 1).cast::<Call<'_>>();
        if call.values.len() > 8 {
            ffi::luaL_checkstack(state, MAX_LISTED as c_int + 8, ptr::null());
        }
        ffi::lua_rawgeti(state, ffi::LUA_REGISTRYINDEX, call.objects.into());
        ffi::lua_rawgeti(state, 2, call.entry);
        for (index, &value) in call.values.iter().enumerate() {
            push(state, 2, value);
            if let Some(list) = call.list.filter(|_| index == 0) {
                push_list(state, 2, list.len(), list.iter().copied().map(Handle::Action));
            }
        }
        let count = call.values.len() + usize::from(call.list.is_some());
        ffi::lua_call(state, count as c_int, ffi::LUA_MULTRET);
        ffi::lua_gettop(state) - 2
    }
}

/// Why a call has failed.
pub struct Raised {
    pub line: Option<usize>,
    pub cause: String,
}

pub struct Interpreter {
    pub lua: Lua,
    /// All objects and entry points, by their codes.
    pub objects: Table,
    key: RegistryKey,
}

impl Interpreter {
    pub fn new() -> mlua::Result<Self> {
        let libraries = StdLib::STRING | StdLib::TABLE | StdLib::MATH | StdLib::DEBUG;
        // SAFETY: only the host's own Lua gets the debug library, and it changes no value with it.
        let lua = unsafe { Lua::unsafe_new_with(libraries, LuaOptions::new()) };
        lua.set_memory_limit(MAX_MEMORY_MIB << 20)?;
        WORK.set(0);
        let objects = lua.create_table()?;
        Ok(Self { key: lua.create_registry_value(&objects)?, objects, lua })
    }

    pub fn handle_key(&self) -> LightUserData {
        LightUserData(handle_key())
    }

    /// The function that metered code is given.
    pub fn step_counter(&self) -> mlua::Result<Function> {
        // SAFETY: it keeps the invariants.
        unsafe { self.lua.create_c_function(count_steps) }
    }

    pub fn function(&self, function: &'static HostFunction) -> mlua::Result<Function> {
        let address = LightUserData(ptr::from_ref(function).cast_mut().cast());
        // SAFETY: the two upvalues are on the stack.
        unsafe {
            self.lua.exec_raw((address, &self.objects), |state| {
                ffi::lua_pushcclosure(state, trampoline, 2)
            })
        }
    }

    /// Calls the function with the code `entry`. Any `list` of actions follows the first of the
    /// `values`. `read` gets the results.
    #[inline]
    pub fn call<T>(
        &self,
        entry: i64,
        run: Option<&mut Run<'_, '_>>,
        values: &[Value<'_>],
        list: Option<&[u16]>,
        read: impl FnOnce(Arguments<'_>) -> T,
    ) -> Result<T, Raised> {
        let state = self.lua.state();
        let call = Call { objects: self.key.id(), entry, values, list };
        let outer = RUN.replace(run.map_or(ptr::null_mut(), |run| ptr::from_mut(run).cast()));
        WORK.set(0);
        // SAFETY: `lua_pcall` catches what is raised, and `RUN` is restored before `run` is free.
        unsafe {
            let top = ffi::lua_gettop(state);
            ffi::lua_pushcfunction(state, note_line);
            ffi::lua_pushcfunction(state, enter);
            ffi::lua_pushlightuserdata(state, ptr::from_ref(&call).cast_mut().cast());
            let status = ffi::lua_pcall(state, 1, ffi::LUA_MULTRET, top + 1);
            RUN.set(outer);
            // Reading an object needs room for one more value.
            let count = (ffi::lua_gettop(state) - top - 1).min(8);
            ffi::lua_settop(state, top + 1 + count);
            let results =
                Arguments { state, first: top + 2, count: count as usize, stack: PhantomData };
            let answer = if status == ffi::LUA_OK {
                Ok(read(results))
            } else {
                Err(raised(status, results))
            };
            ffi::lua_settop(state, top);
            if answer.is_err()
                && let Some(panic) = PANIC.take()
            {
                resume_unwind(panic);
            }
            answer
        }
    }
}

#[cold]
fn raised(status: c_int, results: Arguments<'_>) -> Raised {
    let cause = match (FAULT.take(), results.get(0)) {
        (Some(fault), _) => fault.into(),
        _ if status == ffi::LUA_ERRMEM => {
            format!("this goes past the limit of {MAX_MEMORY_MIB} MiB of memory")
        }
        (_, Value::Text(text)) => String::from_utf8_lossy(text).into_owned(),
        _ => "`error` was called without a message".to_owned(),
    };
    Raised { line: LINE.take(), cause }
}
