//! The PHP stack as text. It has no arguments, which may hold passwords, and takes none of PHP's memory.

use std::ptr::NonNull;

use crate::zend::{bytes_of, sys};

/// The rest of a deeper stack is only counted.
const MOST_FRAMES: usize = 64;

/// `ZEND_DO_FCALL`, `ZEND_DO_ICALL` and `ZEND_DO_FCALL_BY_NAME`.
const CALL_OPCODES: [u8; 3] = [60, 129, 131];

#[derive(Hash)]
pub struct Frame {
    pub function: String,
    pub file: String,
    /// The line that it is running. For one of PHP's own functions, the line that has called it.
    pub line: u32,
    pub is_internal: bool,
}

pub struct Stack {
    /// The innermost first.
    pub frames: Vec<Frame>,
    pub omitted: usize,
}

impl Stack {
    /// For the engine's interrupt, or an exception that is being thrown. It goes on past the start of a fiber.
    pub fn capture() -> Self {
        // SAFETY: PHP is running these frames, and nothing changes them meanwhile.
        unsafe {
            let innermost = NonNull::new((*sys::ext_php_rs_executor_globals()).current_execute_data);
            let all = std::iter::successors(innermost, |frame| NonNull::new(frame.as_ref().prev_execute_data));
            let skipped = innermost.is_some_and(|frame| is_callback_just_entered(frame.as_ref()));
            let mut calls = all.skip(skipped.into()).filter(|frame| is_call(frame.as_ref()));
            let describe = |frame: NonNull<_>| Frame::of(frame.as_ref(), Some(frame) == innermost);
            let mut frames: Vec<_> = calls.by_ref().take(MOST_FRAMES).map(describe).collect();
            for caller in (1..frames.len()).rev() {
                if frames[caller - 1].is_internal {
                    (frames[caller - 1].file, frames[caller - 1].line) =
                        (frames[caller].file.clone(), frames[caller].line);
                }
            }
            Self { frames, omitted: calls.count() }
        }
    }
}

impl Frame {
    /// # Safety
    /// PHP is running the frame, which `is_call`.
    unsafe fn of(frame: &sys::zend_execute_data, is_innermost: bool) -> Self {
        // SAFETY: the frame keeps its function alive, and that its names and its class.
        unsafe {
            let common = &(*frame.func).common;
            let function = match (common.function_name.is_null(), common.scope.as_ref()) {
                (true, _) => "{main}".to_owned(),
                (false, None) => format!("{}()", printable(common.function_name)),
                (false, Some(class)) => format!("{}::{}()", printable(class.name), printable(common.function_name)),
            };
            let Some(code) = code_of(frame) else {
                return Self { function, file: "[internal]".to_owned(), line: 0, is_internal: true };
            };
            let line = position(frame, code).map_or(code.line_start, |position| {
                // Before PHP 8.4 the interrupt comes when a call has returned, and the frame has moved on.
                let last = position.checked_sub(1).map(|last| &*code.opcodes.add(last));
                let call = last.filter(|last| is_innermost && CALL_OPCODES.contains(&last.opcode));
                call.unwrap_or(&*frame.opline).lineno
            });
            Self { function, file: printable(code.filename), line, is_internal: false }
        }
    }
}

/// `None` unless the frame runs PHP code.
///
/// # Safety
/// PHP is running the frame.
unsafe fn code_of(frame: &sys::zend_execute_data) -> Option<&sys::zend_op_array> {
    // SAFETY: the frame keeps its function alive, whose type says what it is.
    unsafe {
        frame.func.as_ref().filter(|it| u32::from(it.type_) != sys::ZEND_INTERNAL_FUNCTION).map(|it| &it.op_array)
    }
}

/// The index of the frame's instruction. `None` while an exception is passing through.
fn position(frame: &sys::zend_execute_data, code: &sys::zend_op_array) -> Option<usize> {
    let index = frame.opline.addr().checked_sub(code.opcodes.addr())? / size_of::<sys::zend_op>();
    (index < code.last as usize).then_some(index)
}

/// False for the frames that the engine adds for its own ends.
///
/// # Safety
/// PHP is running the frame.
unsafe fn is_call(frame: &sys::zend_execute_data) -> bool {
    // SAFETY: as the caller promises.
    unsafe { code_of(frame).is_some() || frame.func.as_ref().is_some_and(|it| !it.common.function_name.is_null()) }
}

/// True for PHP code that one of PHP's own functions has only just called. That one has blocked, and now calls an error
/// handler, say.
///
/// # Safety
/// PHP is running the frame.
unsafe fn is_callback_just_entered(frame: &sys::zend_execute_data) -> bool {
    // SAFETY: as the caller promises, so it runs the frame's caller too. The first instructions take the arguments.
    unsafe {
        code_of(frame).is_some_and(|code| position(frame, code).is_some_and(|index| index <= code.num_args as usize))
            && frame.prev_execute_data.as_ref().is_some_and(|caller| is_call(caller) && code_of(caller).is_none())
    }
}

/// A name that stays on its line. That of an anonymous class ends at its null byte, as PHP shows it.
///
/// # Safety
/// The string is alive.
unsafe fn printable(name: *const sys::zend_string) -> String {
    // SAFETY: as the caller promises.
    let name = String::from_utf8_lossy(unsafe { bytes_of(name) });
    let mut text = String::new();
    for character in name.chars().take_while(|&character| character != '\0') {
        match character.is_control() || matches!(character, '\u{2028}' | '\u{2029}') {
            true => text.extend(character.escape_default()),
            false => text.push(character),
        }
    }
    text
}
