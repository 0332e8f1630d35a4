mod applications;

use proptest::prelude::*;

use super::*;

fn outline_of(path: &str, text: &str) -> Outline {
    outline(&Document::new(path, text))
}

/// Compares with `kind qualified start-end` entries, and again with CRLF and no last newline.
#[track_caller]
fn check(path: &str, text: &str, expected: &str) {
    for text in [text, text.replace('\n', "\r\n").trim_end()] {
        let entries: Vec<String> = outline_of(path, text)
            .definitions
            .iter()
            .map(|it| format!("{} {} {}-{}", it.kind, it.qualified, it.start_line, it.end_line))
            .collect();
        assert_eq!(entries.join(", "), expected);
    }
}

const RUST: &str = "//! About the file.
const MAX: u8 = 1; // Trailing.
/// A stack.
#[derive(Debug)]
struct Stack<T>(Vec<T>);
impl<T> Drop for list::Stack<T> {
    // Frees it.
    fn drop(&mut self) {
        let inner = 1;
    }
}
cfg_rt! {
    /// Starts a task.
    pub fn spawn() {}
    cfg_net! { enum Mode { Fast } }
}
mod tests { trait Run { fn run(); } }
macro_rules! ready { () => {} }
";

#[test]
fn rust() {
    check(
        "a.rs",
        RUST,
        "const MAX 2-2, struct Stack 3-5, impl Stack 6-11, method Stack.drop 7-10, \
         function spawn 13-14, enum Mode 15-15, field Mode.Fast 15-15, module tests 17-17, \
         interface tests.Run 17-17, method tests.Run.run 17-17, macro ready 18-18",
    );
}

const PYTHON: &str = "LIMIT: int = 3

# A query.
class Query(Base):
    # Its table.
    table = None

    @cached(
        1)
    async def add_q(self, q):
        local = build(q)  # not(this)
        return self.where.add(build(local), 'nor(this)')

try:
    import fast
except ImportError:
    def add_q(): pass
";

#[test]
fn python() {
    check(
        "a.py",
        PYTHON,
        "const LIMIT 1-1, class Query 3-12, field Query.table 5-6, method Query.add_q 8-12, \
         function add_q 17-17",
    );
}

#[test]
fn javascript() {
    let text = "const fs = require('fs');
/** Sends. */
res.send = function send(body) {
  var local = 1;
};
Route.prototype.all = () => {};
export const load = async () => {
  function step() {}
};
exports.LIMIT = 3;
class View { static cache = {}; render() {} onClick = () => {} }
(function () { function wrapped() {} })();
module.exports = { start() {}, stop: function () {}, port: 1 };
";
    check(
        "a.js",
        text,
        "method res.send 2-5, method Route.all 6-6, function load 7-9, function load.step 8-8, \
         const LIMIT 10-10, class View 11-11, field View.cache 11-11, method View.render 11-11, \
         method View.onClick 11-11, function wrapped 12-12, function start 13-13, \
         function stop 13-13",
    );
}

#[test]
fn typescript() {
    let text = "// Shown.
@Component({})
export abstract class Page<T> {
  @Input()
  open(): void {}
  private size = 1;
}
export interface Shape { area(): number; sides: number }
export type Id = string;
enum Mode { Fast = 1 }
namespace util { export const LIMIT = 2; }
";
    let expected = "class Page 1-7, method Page.open 4-5, field Page.size 6-6, \
         interface Shape 8-8, method Shape.area 8-8, field Shape.sides 8-8, type Id 9-9, \
         enum Mode 10-10, field Mode.Fast 10-10, module util 11-11, const util.LIMIT 11-11";
    check("a.ts", text, expected);
    check("a.tsx", "export const App = () => (\n  <p>hi</p>\n);\n", "function App 1-3");
}

#[test]
fn go() {
    let text = "package a

// Stack holds items.
type Stack[T any] struct{}

// Push adds one.
func (s *Stack[T]) Push(item T) {
}
const (
\t// Limit bounds it.
\tLimit = 3
)
var ErrFull = errors.New(\"full\")
type Sizer interface { Size() int }
func New() {}
";
    check(
        "a.go",
        text,
        "struct Stack 3-4, method Stack.Push 6-8, const Limit 10-11, const ErrFull 13-13, \
         interface Sizer 14-14, method Sizer.Size 14-14, function New 15-15",
    );
}

#[test]
fn java() {
    let text = "/** A pool. */
@Singleton
public class Pool {
  static final int MAX = 3;
  Pool() {}
  // Takes one.
  @Override
  public <T> T take() { return null; }
  enum State { OPEN; void close() {} }
}
";
    check(
        "A.java",
        text,
        "class Pool 1-10, field Pool.MAX 4-4, method Pool.Pool 5-5, method Pool.take 6-8, \
         enum Pool.State 9-9, field Pool.State.OPEN 9-9, method Pool.State.close 9-9",
    );
}

#[test]
fn c() {
    let text = "#ifndef A_H
#define A_H
#define MAX 3
/* A node. */
struct node { int (*visit)(void); };
typedef struct { int x; } point;
enum { RED };
int prototype(void);
static const struct ops table = { 0 };
/* Finds it. */
static struct node *
find(int key)
{
\tint local = 0;
}
#endif
";
    check(
        "a.h",
        text,
        "macro MAX 3-3, struct node 4-5, struct point 6-6, const RED 7-7, const table 9-9, \
         function find 10-15",
    );
}

#[test]
fn a_header_whose_only_sign_of_cpp_is_one_type() {
    for (head, kind) in [
        ("struct DIAL_API Knob : public Dial", "struct"),
        ("struct DIAL_API Knob final : ui::Dial, Part<int>", "struct"),
        ("struct DIAL_API ALIGNED(16) Knob", "struct"),
        ("struct Knob: Dial", "struct"),
        ("struct Knob final", "struct"),
        ("class DllExport Knob : Dial", "class"),
        ("class Knob", "class"),
    ] {
        check("a.h", &format!("{head} {{\n  int turns;\n}};\n"), &format!("{kind} Knob 1-3"));
    }
}

#[test]
fn cpp() {
    let text = "namespace db {
// A stack.
template <typename T>
class Stack {
 public:
  Stack();
  T& top() const;
  bool operator<(int) { return true; }
};
template <typename T>
T& Stack<T>::top() const {}
using Id = int;
}
";
    check(
        "a.h",
        text,
        "class Stack 2-9, method Stack.Stack 6-6, method Stack.top 7-7, \
         method Stack.operator< 8-8, method Stack.top 10-11, type Id 12-12",
    );
}

#[test]
fn csharp() {
    let text = "namespace App.Data;
/// <summary>A pool.</summary>
[Serializable]
public class Pool {
  const int Max = 3;
  public int Size { get; set; }
  /// Takes one.
  public T Take<T>() => default;
}
enum State { Open }
";
    check(
        "A.cs",
        text,
        "class Pool 2-9, field Pool.Max 5-5, field Pool.Size 6-6, method Pool.Take 7-8, \
         enum State 10-10, field State.Open 10-10",
    );
}

#[test]
fn ruby() {
    let text = "module Db
  # A pool.
  class Pool < Base
    MAX = 3
    # Opens it.
    def self.open; end
    class << self
      def size; end
    end
    private def full?
    end
  end
end
";
    check(
        "a.rb",
        text,
        "module Db 1-13, class Db.Pool 2-12, field Db.Pool.MAX 4-4, method Db.Pool.open 5-6, \
         method Db.Pool.size 8-8, method Db.Pool.full? 10-11",
    );
}

#[test]
fn php() {
    let text = "<?php
namespace App;
/** A pool. */
#[Service]
class Pool {
  const MAX = 3;
  private $items = [];
  public function take() {}
}
if (!function_exists('pool')) { function pool() {} }
";
    check(
        "a.php",
        text,
        "class Pool 3-9, field Pool.MAX 6-6, field Pool.items 7-7, method Pool.take 8-8, \
         function pool 10-10",
    );
}

#[test]
fn kotlin() {
    let text = "import a.b

/** A pool. */
class Pool(val size: Int) {
    @Synchronized
    fun take() {}
    companion object {
        const val MAX = 3
    }
}
fun String.shout() = uppercase()
interface Sized
enum class State { OPEN }
";
    check(
        "a.kt",
        text,
        "class Pool 3-10, method Pool.take 5-6, field Pool.MAX 8-8, method String.shout 11-11, \
         interface Sized 12-12, enum State 13-13, field State.OPEN 13-13",
    );
}

#[test]
fn swift() {
    let text = "/// A pool.
struct Pool {
    static let max = 3
    init() {}
}
extension Pool: Sized {
    @discardableResult
    func take() -> Int { 1 }
}
protocol Sized { var size: Int { get } }
enum State { case open }
";
    check(
        "a.swift",
        text,
        "struct Pool 1-5, field Pool.max 3-3, method Pool.init 4-4, impl Pool 6-9, \
         method Pool.take 7-8, interface Sized 10-10, field Sized.size 10-10, enum State 11-11, \
         field State.open 11-11",
    );
}

#[test]
fn markdown() {
    let text =
        "---\ntitle: x\n---\n# Guide\n```\n# not one\n```\n## The `ask` step\ntext\n\nEnd\n===\n";
    check("a.md", text, "heading Guide 4-10, heading The ask step 8-10, heading End 11-12");
}

#[test]
fn a_symbol_is_found_however_it_is_qualified() {
    let outline = outline_of("a.py", PYTHON);
    let lines = |symbol| outline.named(symbol).iter().map(|it| it.name_line).collect::<Vec<_>>();
    assert_eq!(lines("add_q"), [10, 17]);
    for symbol in ["Query.add_q", "Query::add_q()", "Query#add_q", "db.sql.Query.add_q"] {
        assert_eq!(lines(symbol), [10], "{symbol}");
    }
    assert!(lines("Other.add_q").is_empty() && lines("").is_empty());
    assert_eq!(outline_of("a.rs", RUST).named("Stack").len(), 1);
}

#[test]
fn the_innermost_definition_encloses_a_line() {
    let outline = outline_of("a.py", PYTHON);
    let around = |line| outline.enclosing(line).map(|it| it.qualified.as_str());
    assert_eq!([2, 6, 8].map(around), [None, Some("Query"), Some("Query.add_q")]);
}

#[test]
fn calls_leave_out_comments_strings_and_repeats() {
    let document = Document::new("a.py", PYTHON);
    assert_eq!(calls(&document, outline(&document).named("Query.add_q")[0]), ["build", "add"]);
    let document = Document::new("a.rs", "fn a() { check!(b(), c::<u8>()); }\nfn d() { e() }");
    assert_eq!(calls(&document, &outline(&document).definitions[0]), ["check", "b", "c"]);
}

#[test]
fn minified_and_deeply_nested_files_are_cut_short() {
    check("a.js", &"function a(){};".repeat(1000), "");
    let nested = "mod a {\n".repeat(5000) + &"}\n".repeat(5000);
    assert!(outline_of("a.rs", &nested).definitions.len() < 100);
    let macros = "a! {\n".repeat(500) + "fn lost() {}" + &"}\n".repeat(500);
    check("a.rs", &macros, "");
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn broken_code_gives_ordered_lines_inside_the_file(cut in 0..200usize, junk in "[{}()#/*\"é\n ]{0,8}") {
        for extension in ["rs", "py", "js", "ts", "go", "java", "c", "cc", "cs", "rb", "kt", "swift", "md",
            "ex", "dart", "lua", "scala", "zig", "sh", "proto", "tf", "yml", "toml", "json", "sql"] {
            let text = format!("{}{junk}{}", &RUST[..cut], &PYTHON[cut..]);
            for it in outline_of(&format!("a.{extension}"), &text).definitions {
                let lines = [1, it.start_line, it.name_line, it.end_line, text.lines().count() as u32];
                prop_assert!(lines.is_sorted(), "{extension}: {it:?}");
            }
        }
    }
}

#[test]
fn odd_layout_changes_no_outline() {
    let python = "def a(x=')'):\n    s = '''\ndef not_one():\n    pass\n'''\n\n\
        def b(\n    y,\n):\n    y = 1\n# Commented out.\n    return y\n\n# About c.\ndef c(): pass\n";
    check("a.py", python, "function a 1-5, function b 7-12, function c 14-15");
    let go = "package a\nfunc A() {\n\ts := `{\n}\n`\n}\nfunc B() {\n\tb()\n}\n";
    check("a.go", go, "function A 2-6, function B 7-9");
    let c = "int a(void)\n{\n#if X\n\tb();\n#endif\nout:\n\treturn 0;\n}\nint b(void) { }\n";
    check("a.c", c, "function a 1-8, function b 9-9");
    check(
        "A.java",
        "public record A(int x) {\n  void b() {\n  }\n}\n",
        "class A 1-4, method A.b 2-3",
    );
}
