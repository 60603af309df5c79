use super::Offer;
use crate::{Constraint, Error, Parameter, Points, Result, Rule, Space};
use serde::{Deserialize, Serialize};

/// A space as it is serialised, so that one read back is checked like any other.
#[derive(Serialize, Deserialize)]
pub(super) struct Definition {
    parameters: Vec<Parameter>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    constraints: Vec<Constraint>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    rules: Vec<Rule>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pinned: Vec<(String, f64)>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    table: Option<Points>,
}

impl TryFrom<Definition> for Space {
    type Error = Error;

    fn try_from(definition: Definition) -> Result<Self> {
        let mut space = Self::new(definition.parameters)?;
        if let Some(rows) = definition.table {
            space = space.among(&rows)?;
        }
        let space = space.constrained(definition.constraints)?.restricted(definition.rules)?;
        definition.pinned.iter().try_fold(space, |space, (name, value)| space.pinned(name, *value))
    }
}

impl From<Space> for Definition {
    fn from(space: Space) -> Self {
        let pinned =
            space.parameters.iter().zip(&space.offers).filter_map(|(parameter, offer)| match offer {
                &Offer::Pinned { value, .. } => Some((parameter.name.clone(), value)),
                _ => None,
            });
        Self {
            pinned: pinned.collect(),
            table: space.table.map(|table| table.values.clone()),
            parameters: space.parameters,
            constraints: space.constraints,
            rules: space.rules,
        }
    }
}
