use jetbridge_value::{
    Number, Type, Value,
    arbitrary::{Medium, objects, seeded},
    json, msgpack,
};
use proptest::prelude::*;

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn msgpack_round_trips_any_value((block, value) in objects(Medium::Wire)) {
        let ty = block.implied_type();
        prop_assert_eq!(msgpack::decode(&msgpack::encode(&value, &ty)?, &ty)?, value);
    }

    #[test]
    fn json_round_trips_any_known_value((block, value) in objects(Medium::State)) {
        let ty = block.implied_type();
        prop_assert_eq!(json::decode(&json::encode(&value, &ty)?, &ty)?, value);
    }

    #[test]
    fn damaged_msgpack_is_refused_or_conforms(
        (block, value) in objects(Medium::Wire),
        damage in proptest::collection::vec(any::<(proptest::sample::Index, u8)>(), 1..4),
    ) {
        let ty = block.implied_type();
        let mut bytes = msgpack::encode(&value, &ty)?;
        prop_assert!(msgpack::decode(&bytes[..bytes.len() - 1], &ty).is_err());
        for (at, byte) in damage {
            *at.get_mut(&mut bytes) = byte;
        }
        if let Ok(decoded) = msgpack::decode(&bytes, &ty) {
            prop_assert!(msgpack::encode(&decoded, &ty).is_ok());
        }
    }
}

#[test]
fn wire_bytes_match_the_protocol() {
    assert_eq!(msgpack::encode(&Value::unknown(), &Type::String).unwrap(), [0xd4, 0, 0]);
    let dynamic = Value::Dynamic(Box::new((Type::Bool, true.into())));
    assert_eq!(msgpack::encode(&dynamic, &Type::Dynamic).unwrap(), b"\x92\xc4\x06\"bool\"\xc3");

    let Value::Unknown(refined) =
        msgpack::decode(b"\xc7\x07\x0c\x82\x01\xc2\x02\xa2ab", &Type::String).unwrap()
    else {
        panic!("not unknown");
    };
    assert_eq!((refined.null, refined.prefix.as_deref()), (Some(false), Some("ab")));
    assert_eq!(msgpack::decode(&[0xd5, 99, 1, 2], &Type::Bool).unwrap(), Value::unknown());
}

#[test]
fn numbers_keep_every_digit() {
    let text = "123456789012345678901234567890.000000000000000000001";
    let value = json::decode(text, &Type::Number).unwrap();
    let value =
        msgpack::decode(&msgpack::encode(&value, &Type::Number).unwrap(), &Type::Number).unwrap();
    assert_eq!(json::encode(&value, &Type::Number).unwrap(), text);
    assert_eq!(Number::from_f64(0.1).unwrap().to_string(), "0.1");
    assert_eq!("1.50e2".parse::<Number>().unwrap(), Number::from(150i64));
}

#[test]
fn hostile_sizes_are_refused() {
    assert!("1e999999999".parse::<Number>().unwrap_err().problem.contains("at most"));
    assert!(
        msgpack::decode(&[0xdd, 255, 255, 255, 255], &Type::List(Box::new(Type::Bool))).is_err()
    );
    let endless = b"\x92\xc4\x09\"dynamic\"".repeat(10_000);
    assert!(msgpack::decode(&endless, &Type::Dynamic).unwrap_err().problem.contains("levels deep"));
}

#[test]
fn an_error_names_the_path_and_not_the_value() {
    let ty = Type::parse(br#"["object",{"ports":["list","bool"]}]"#).unwrap();
    let error = json::decode(r#"{"ports":[true,"hunter2"]}"#, &ty).unwrap_err();
    assert_eq!(error.to_string(), "ports.1: expected a boolean");
}
