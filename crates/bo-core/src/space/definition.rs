use crate::{Constraint, Error, Parameter, Points, Result, Space};
use serde::{Deserialize, Serialize};

/// A space as it is serialised, so that one read back is checked like any other.
#[derive(Serialize, Deserialize)]
pub(super) struct Definition {
    parameters: Vec<Parameter>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    constraints: Vec<Constraint>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    table: Option<Points>,
}

impl TryFrom<Definition> for Space {
    type Error = Error;

    fn try_from(definition: Definition) -> Result<Self> {
        match definition.table {
            Some(rows) => Self::from_rows(definition.parameters, &rows)?,
            None => Self::new(definition.parameters)?,
        }
        .constrained(definition.constraints)
    }
}

impl From<Space> for Definition {
    fn from(space: Space) -> Self {
        let table = space.table.as_ref().map(|table| {
            let mut rows = Points::new(space.dim());
            rows.extend(table.iter().map(|unit| space.decode(unit)));
            rows
        });
        Self { parameters: space.parameters, constraints: space.constraints, table }
    }
}
