//! Reads a formula by recursive descent. Precedence is as in mathematics: −x² is −(x²), and a^b^c is a^(b^c).

use super::{Comparison, Expression, Operator, Relation};
use crate::Parameter;
use crate::parameter::position_of_number;

/// Evaluation recurses, so these bound the stack that it takes.
const MOST_OPERANDS: usize = 1000;
const MOST_DEPTH: usize = 50;

type Function = fn(f64) -> f64;

const FUNCTIONS: [(&str, Function); 9] = [
    ("abs", f64::abs),
    ("sqrt", f64::sqrt),
    ("exp", f64::exp),
    ("ln", f64::ln),
    ("log2", f64::log2),
    ("log10", f64::log10),
    ("sin", f64::sin),
    ("cos", f64::cos),
    ("tan", f64::tan),
];

/// Each sign, with its relation and whether the sides trade places. Longer signs come first.
const RELATIONS: [(&str, Relation, bool); 8] = [
    ("<=", Relation::AtMost, false),
    ("≤", Relation::AtMost, false),
    (">=", Relation::AtMost, true),
    ("≥", Relation::AtMost, true),
    ("<", Relation::Below, false),
    (">", Relation::Below, true),
    ("==", Relation::Equal, false),
    ("=", Relation::Equal, false),
];

/// The comparisons in a chain such as `1 <= a / b < 3`.
pub(crate) fn parse(text: &str, parameters: &[Parameter]) -> Result<Vec<Comparison>, String> {
    let mut parser = Parser { rest: text.trim(), parameters, operands: 0, depth: 0 };
    let mut comparisons = Vec::new();
    let mut first = parser.sum()?;
    while let Some((_, relation, is_reversed)) = RELATIONS.into_iter().find(|(sign, ..)| parser.takes(sign)) {
        let second = parser.sum()?;
        let (left, right) = if is_reversed { (second.clone(), first) } else { (first, second.clone()) };
        comparisons.push(Comparison { left, relation, right });
        first = second;
    }
    if !parser.rest.is_empty() {
        return Err(parser.expected("a sign such as * or <="));
    }
    if comparisons.is_empty() {
        return Err("the formula compares nothing: use <=, <, >=, > or ==".into());
    }
    Ok(comparisons)
}

struct Parser<'a> {
    /// What is left to read. It starts with no space.
    rest: &'a str,
    parameters: &'a [Parameter],
    operands: usize,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn advance(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest.trim_start();
        taken
    }

    fn takes(&mut self, sign: &str) -> bool {
        let is_next = self.rest.starts_with(sign);
        if is_next {
            self.advance(sign.len());
        }
        is_next
    }

    fn takes_operator(&mut self, signs: &[(&str, Operator)]) -> Option<Operator> {
        signs.iter().find(|(sign, _)| self.takes(sign)).map(|&(_, operator)| operator)
    }

    fn expected(&self, what: &str) -> String {
        match self.rest.chars().take(20).collect::<String>() {
            end if end.is_empty() => format!("the formula ends where {what} belongs"),
            rest => format!("the formula has `{}` where {what} belongs", rest.escape_debug()),
        }
    }

    fn sum(&mut self) -> Result<Expression, String> {
        const SIGNS: [(&str, Operator); 3] =
            [("+", Operator::Add), ("-", Operator::Subtract), ("−", Operator::Subtract)];
        let mut sum = self.product()?;
        while let Some(operator) = self.takes_operator(&SIGNS) {
            sum = Expression::operation(operator, sum, self.product()?);
        }
        Ok(sum)
    }

    fn product(&mut self) -> Result<Expression, String> {
        const SIGNS: [(&str, Operator); 3] =
            [("*", Operator::Multiply), ("×", Operator::Multiply), ("/", Operator::Divide)];
        let mut product = self.factor()?;
        while let Some(operator) = self.takes_operator(&SIGNS) {
            product = Expression::operation(operator, product, self.factor()?);
        }
        Ok(product)
    }

    fn factor(&mut self) -> Result<Expression, String> {
        self.operands += 1;
        self.depth += 1;
        if self.operands > MOST_OPERANDS || self.depth > MOST_DEPTH {
            return Err(format!("a formula may have {MOST_OPERANDS} terms, nested {MOST_DEPTH} deep"));
        }
        let factor = if self.takes("-") || self.takes("−") {
            Expression::operation(Operator::Multiply, Expression::Number(-1.0), self.factor()?)
        } else if self.takes("+") {
            self.factor()?
        } else {
            self.power()?
        };
        self.depth -= 1;
        Ok(factor)
    }

    fn power(&mut self) -> Result<Expression, String> {
        let base = self.operand()?;
        if self.takes("^") || self.takes("**") {
            return Ok(Expression::operation(Operator::Power, base, self.factor()?));
        }
        Ok(base)
    }

    fn operand(&mut self) -> Result<Expression, String> {
        if self.takes("(") {
            let inner = self.sum()?;
            return self.closed(inner);
        }
        if self.takes("{") {
            let length = self.rest.find('}').ok_or("a { in the formula is never closed")?;
            let name = self.advance(length).trim_end();
            self.takes("}");
            return self.variable(name);
        }
        if self.rest.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
            return self.number();
        }
        let length = self.rest.find(|c: char| !(c.is_alphanumeric() || "_.".contains(c)));
        match self.advance(length.unwrap_or(self.rest.len())) {
            "" => Err(self.expected("a number or a name")),
            name if self.takes("(") => self.call(&name.to_lowercase()),
            "pi" if self.parameters.iter().all(|parameter| parameter.name != "pi") => {
                Ok(Expression::Number(std::f64::consts::PI))
            }
            name => self.variable(name),
        }
    }

    fn closed(&mut self, inner: Expression) -> Result<Expression, String> {
        if self.takes(")") { Ok(inner) } else { Err(self.expected("a closing bracket")) }
    }

    /// The longest start of the rest that is a number.
    fn number(&mut self) -> Result<Expression, String> {
        const LONGEST: usize = 40;
        let parsed = |length: usize| Some((length, self.rest.get(..length)?.parse().ok()?));
        let (length, number) =
            (1..=LONGEST).rev().find_map(parsed).ok_or_else(|| self.expected("a number"))?;
        self.advance(length);
        Ok(Expression::Number(number))
    }

    fn variable(&self, name: &str) -> Result<Expression, String> {
        let is_start = |parameter: &&Parameter| parameter.name != name && parameter.name.starts_with(name);
        let hint =
            self.parameters.iter().find(is_start).filter(|parameter| parameter.name.contains([' ', '-']));
        position_of_number(name, self.parameters).map(Expression::Variable).map_err(|reason| match hint {
            Some(parameter) => format!("{reason}: write such a name as {{{}}}", parameter.name),
            None => reason,
        })
    }

    /// What follows a function's name and its opening bracket.
    fn call(&mut self, name: &str) -> Result<Expression, String> {
        let mut value = self.sum()?;
        if let Some(&(_, function)) = FUNCTIONS.iter().find(|(known, _)| *known == name) {
            return self.closed(Expression::Function(function, value.into()));
        }
        let operator = match name {
            "min" => Operator::Min,
            "max" => Operator::Max,
            // Spreadsheets and programming languages disagree on its base.
            "log" => return Err("`log` may mean either `ln` or `log10`: write one of those".into()),
            _ => {
                let known = FUNCTIONS.map(|(known, _)| known).join(", ");
                return Err(format!("`{name}` is not one of the functions {known}, min, max"));
            }
        };
        while self.takes(",") {
            value = Expression::operation(operator, value, self.sum()?);
        }
        self.closed(value)
    }
}
