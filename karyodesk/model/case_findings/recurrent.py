"""The well-known rearrangements, which are suggested where the cells fit them. The commoner comes first."""

RECURRENT = (
    # Myeloid neoplasms
    "t(9;22)(q34;q11.2)",
    "t(8;21)(q22;q22)",
    "t(15;17)(q24;q21)",
    "inv(16)(p13.1q22)",
    "inv(3)(q21q26.2)",
    "t(6;9)(p22;q34)",
    "t(9;11)(p21;q23)",
    "t(11;19)(q23;p13.3)",
    "t(3;21)(q26.2;q22)",
    "del(5)(q13q33)",
    "del(7)(q22)",
    "del(7)(q22q34)",
    "del(20)(q11.2q13.3)",
    "del(9)(q13q22)",
    "del(12)(p12)",
    "i(17)(q10)",
    # Lymphoid neoplasms
    "t(4;11)(q21;q23)",
    "t(1;19)(q23;p13.3)",
    "t(8;14)(q24;q32)",
    "t(11;14)(q13;q32)",
    "t(14;18)(q32;q21)",
    "t(2;5)(p23;q35)",
    "del(11)(q14q23)",
    "del(13)(q12q22)",
    "del(6)(q21q25)",
    "i(7)(q10)",
    # Constitutional
    "t(11;22)(q23.3;q11.2)",
    "i(X)(q10)",
    "del(4)(p15.3)",
    "del(5)(p14)",
    "del(18)(p11.2)",
    "del(18)(q21.3)",
)

# Each acrocentric's partners in a Robertsonian fusion, the commonest first.
FUSION_PARTNERS = {
    "13": ("14", "21", "15", "13", "22"),
    "14": ("13", "21", "15", "22", "14"),
    "15": ("13", "21", "14", "22", "15"),
    "21": ("14", "21", "13", "15", "22"),
    "22": ("14", "21", "13", "15", "22"),
}
