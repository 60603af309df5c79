//! Comparisons of arithmetic expressions over a space's parameters.

mod parser;

pub(crate) use parser::parse;

use crate::digits::tidied;
use crate::{Constraint, Parameter};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Debug, Clone)]
enum Expression {
    Number(f64),
    /// A parameter, by its position.
    Variable(usize),
    Function(fn(f64) -> f64, Box<Expression>),
    Operation(Operator, Box<[Expression; 2]>),
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
    Min,
    Max,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Relation {
    Below,
    AtMost,
    Equal,
}

#[derive(Debug, Clone)]
pub(crate) struct Comparison {
    left: Expression,
    pub relation: Relation,
    right: Expression,
}

impl Comparison {
    /// How far the left side is above the right. In `values`, NaN stands for a parameter that does not exist.
    pub fn excess(&self, values: &[f64]) -> f64 {
        self.left.at(values) - self.right.at(values)
    }

    /// Whether it holds, if sides that differ by this `share` of their size count as equal.
    pub fn holds(&self, values: &[f64], share: f64) -> bool {
        let left = self.left.at(values);
        let right = self.right.at(values);
        let slack = share * left.abs().min(right.abs()).min(f64::MAX);
        match self.relation {
            Relation::Below => left < right - slack,
            Relation::AtMost => left <= right + slack,
            Relation::Equal => (left - right).abs() <= slack,
        }
    }

    /// The positions of its parameters.
    pub fn variables(&self) -> Vec<usize> {
        let mut variables = BTreeSet::new();
        self.left.add_variables(&mut variables);
        self.right.add_variables(&mut variables);
        variables.into_iter().collect()
    }

    /// The same as a limit on a weighted sum, if it is one.
    pub fn as_constraint(&self, parameters: &[Parameter]) -> Option<Constraint> {
        let difference = self.left.linear()?.plus(-1.0, self.right.linear()?);
        let term = |(&j, &factor): (&usize, &f64)| (&parameters[j].name, factor);
        let sum = Constraint::sum(difference.factors.iter().map(term));
        let limit = 0.0 - difference.constant;
        Some(if self.relation == Relation::Equal { sum.equals(limit) } else { sum.at_most(limit) })
    }
}

impl Operator {
    fn apply(self, a: f64, b: f64) -> f64 {
        match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a / b,
            Self::Power => a.powf(b),
            // `min` and `max` would hide a side that has no value.
            Self::Min | Self::Max if a.is_nan() || b.is_nan() => f64::NAN,
            Self::Min => a.min(b),
            Self::Max => a.max(b),
        }
    }
}

impl Expression {
    fn operation(operator: Operator, left: Self, right: Self) -> Self {
        Self::Operation(operator, Box::new([left, right]))
    }

    fn at(&self, values: &[f64]) -> f64 {
        match self {
            &Self::Number(number) => number,
            &Self::Variable(j) if values[j].is_nan() => 0.0,
            &Self::Variable(j) => values[j],
            Self::Function(function, argument) => function(argument.at(values)),
            Self::Operation(operator, sides) => operator.apply(sides[0].at(values), sides[1].at(values)),
        }
    }

    fn add_variables(&self, variables: &mut BTreeSet<usize>) {
        match self {
            Self::Number(_) => {}
            &Self::Variable(j) => _ = variables.insert(j),
            Self::Function(_, argument) => argument.add_variables(variables),
            Self::Operation(_, sides) => sides.iter().for_each(|side| side.add_variables(variables)),
        }
    }

    fn linear(&self) -> Option<Linear> {
        let (operator, left, right) = match self {
            &Self::Number(number) => return Some(Linear::constant(number)),
            &Self::Variable(j) => return Some(Linear { factors: [(j, 1.0)].into(), constant: 0.0 }),
            Self::Function(function, argument) => {
                return Some(Linear::constant(function(argument.linear()?.as_constant()?)));
            }
            Self::Operation(operator, sides) => (*operator, sides[0].linear()?, sides[1].linear()?),
        };
        let zero = Linear::constant(0.0);
        match (operator, left.as_constant(), right.as_constant()) {
            (_, Some(a), Some(b)) => Some(Linear::constant(operator.apply(a, b))),
            (Operator::Add, ..) => Some(left.plus(1.0, right)),
            (Operator::Subtract, ..) => Some(left.plus(-1.0, right)),
            (Operator::Multiply, Some(factor), _) => Some(zero.plus(factor, right)),
            (Operator::Multiply, _, Some(factor)) => Some(zero.plus(factor, left)),
            (Operator::Divide, _, Some(divisor)) => Some(zero.plus(divisor.recip(), left)),
            _ => None,
        }
    }
}

/// A constant plus a weighted sum of parameters.
struct Linear {
    factors: BTreeMap<usize, f64>,
    constant: f64,
}

impl Linear {
    fn constant(constant: f64) -> Self {
        Self { factors: BTreeMap::new(), constant }
    }

    fn as_constant(&self) -> Option<f64> {
        self.factors.is_empty().then_some(self.constant)
    }

    /// Itself plus `weight` times `other`.
    fn plus(mut self, weight: f64, other: Self) -> Self {
        let add = |sum: &mut f64, term: f64| {
            *sum = if *sum == 0.0 { term } else { tidied(*sum + term, sum.abs().max(term.abs())) };
        };
        for (j, factor) in other.factors {
            add(self.factors.entry(j).or_default(), weight * factor);
        }
        add(&mut self.constant, weight * other.constant);
        self
    }
}
