//! Random schemas, and values that conform to them, for property tests.

use proptest::{
    collection::{btree_map, vec},
    option,
    prelude::*,
    test_runner::{Config, RngSeed},
};

use crate::{Block, Field, Nested, Nesting, Number, Refinements, Shape, Type, Value};

/// Which values a test's medium can carry.
#[derive(Clone, Copy, PartialEq)]
pub enum Medium {
    /// Everything.
    Wire,
    /// No unknowns and no infinities.
    State,
    /// As `State`, with the numbers that Kubernetes keeps and no null elements.
    Manifest,
}

/// A fixed seed, so that a failure repeats. `PROPTEST_RNG_SEED` picks another.
pub fn seeded(cases: u32) -> Config {
    let mut config = Config { cases, failure_persistence: None, ..Config::default() };
    if config.rng_seed == RngSeed::Random {
        config.rng_seed = RngSeed::Fixed(0x6a65_7462);
    }
    config
}

const NAME: &str = "[a-z]{2,4}(_[a-z]{2,3})?";

fn types(leaf: BoxedStrategy<Type>) -> BoxedStrategy<Type> {
    let compound = |inner: BoxedStrategy<Type>| {
        prop_oneof![
            inner.clone().prop_map(|ty| Type::List(Box::new(ty))),
            inner.clone().prop_map(|ty| Type::Set(Box::new(ty))),
            inner.clone().prop_map(|ty| Type::Map(Box::new(ty))),
            btree_map(NAME, inner.clone(), 0..3).prop_map(Type::Object),
            vec(inner, 0..3).prop_map(Type::Tuple),
        ]
    };
    leaf.prop_recursive(3, 8, 3, compound).boxed()
}

fn scalars() -> BoxedStrategy<Type> {
    prop_oneof![Just(Type::String), Just(Type::Number), Just(Type::Bool)].boxed()
}

/// Blocks of optional fields, in every nesting mode.
pub fn blocks() -> BoxedStrategy<Block> {
    let typed = || {
        types(prop_oneof![6 => scalars(), 1 => Just(Type::Dynamic)].boxed()).prop_map(Shape::Typed)
    };
    let block_of = |shapes: BoxedStrategy<Shape>| {
        btree_map(NAME, shapes.prop_map(Field::optional), 1..4)
            .prop_map(|fields| Block { fields, ..Block::default() })
    };
    let nestings = [Nesting::Single, Nesting::Group, Nesting::List, Nesting::Set, Nesting::Map];
    let deeper = move |inner: BoxedStrategy<Block>| {
        let nested = (inner, proptest::sample::select(nestings.to_vec()), 0..2u64, any::<bool>());
        let nested = nested.prop_map(|(block, nesting, max_items, is_block)| match is_block {
            true => Shape::Blocks(Nested { nesting, block, min_items: 0, max_items }),
            false => Shape::Attributes(Nested { nesting, block, min_items: 0, max_items: 0 }),
        });
        block_of(prop_oneof![typed(), nested].boxed())
    };
    block_of(typed().boxed()).prop_recursive(3, 12, 3, deeper).boxed()
}

/// A schema and one of its objects.
pub fn objects(medium: Medium) -> impl Strategy<Value = (Block, Value)> {
    blocks().prop_flat_map(move |block| (Just(block.clone()), known(&block.implied_type(), medium)))
}

fn numbers(medium: Medium) -> BoxedStrategy<Number> {
    let float = |float: f64| Number::from_f64(float).ok();
    let kept = prop_oneof![
        any::<i64>().prop_map(Number::from),
        (-1e15..1e15).prop_filter_map("finite", float)
    ];
    let big = "-?[1-9][0-9]{0,60}(\\.[0-9]{1,60})?"
        .prop_filter_map("a number", |text: String| text.parse().ok());
    let infinite = prop_oneof![Just(f64::INFINITY), Just(f64::NEG_INFINITY)]
        .prop_filter_map("a number", float);
    match medium {
        Medium::Manifest => kept.boxed(),
        Medium::State => prop_oneof![kept, big].boxed(),
        Medium::Wire => prop_oneof![4 => kept, 4 => big, 1 => infinite].boxed(),
    }
}

fn unknowns() -> impl Strategy<Value = Value> {
    let bound = || option::of((numbers(Medium::Wire), any::<bool>()));
    let length = || option::of(0..1u64 << 40);
    let refined =
        (any::<Option<bool>>(), option::of(".{0,8}"), bound(), bound(), length(), length())
            .prop_map(|(null, prefix, lower, upper, min_length, max_length)| {
                Value::Unknown(Box::new(Refinements {
                    null,
                    prefix,
                    lower,
                    upper,
                    min_length,
                    max_length,
                }))
            });
    prop_oneof![Just(Value::unknown()), refined]
}

fn member(ty: &Type, medium: Medium) -> BoxedStrategy<Value> {
    match medium {
        Medium::Wire => {
            prop_oneof![6 => known(ty, medium), 1 => Just(Value::Null), 1 => unknowns()].boxed()
        }
        _ => prop_oneof![6 => known(ty, medium), 1 => Just(Value::Null)].boxed(),
    }
}

fn known(ty: &Type, medium: Medium) -> BoxedStrategy<Value> {
    let element =
        |ty: &Type| if medium == Medium::Manifest { known(ty, medium) } else { member(ty, medium) };
    match ty {
        Type::String => "(?s).{0,12}".prop_map(Value::String).boxed(),
        Type::Number => numbers(medium).prop_map(Value::Number).boxed(),
        Type::Bool => any::<bool>().prop_map(Value::Bool).boxed(),
        Type::List(ty) => vec(element(ty), 0..3).prop_map(Value::List).boxed(),
        Type::Set(ty) => vec(element(ty), 0..3).prop_map(Value::set).boxed(),
        Type::Map(ty) => btree_map(".{0,6}", element(ty), 0..3).prop_map(Value::Map).boxed(),
        Type::Tuple(types) => {
            types.iter().map(element).collect::<Vec<_>>().prop_map(Value::List).boxed()
        }
        Type::Object(types) => {
            let attributes: Vec<_> =
                types.iter().map(|(name, ty)| (Just(name.clone()), member(ty, medium))).collect();
            attributes.prop_map(|attributes| Value::Map(attributes.into_iter().collect())).boxed()
        }
        Type::Dynamic => types(scalars())
            .prop_flat_map(move |ty| (Just(ty.clone()), known(&ty, medium)))
            .prop_map(|typed| Value::Dynamic(Box::new(typed)))
            .boxed(),
    }
}
