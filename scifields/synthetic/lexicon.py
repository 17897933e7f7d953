"""The words and sentences from which synthetic publications are put together."""


def _listed(text: str) -> list[str]:
    return [" ".join(item.split()) for item in text.split(",")]


# Each field has the same number of subjects.
FIELDS = {
    "Cardiology": _listed(
        """heart failure, artery, ventricle, valve, hypertension, stent, arrhythmia, plaque,
        cholesterol, myocardium, platelet, thrombosis, aorta, infarction, pacemaker, statin"""
    ),
    "Oncology": _listed(
        """tumour, melanoma, lymphoma, metastasis, chemotherapy, carcinoma, biopsy, leukaemia,
        radiotherapy, oncogene, sarcoma, glioma, immunotherapy, adenoma, myeloma, angiogenesis"""
    ),
    "Neuroscience": _listed(
        """neuron, synapse, cortex, memory, dopamine, seizure, hippocampus, axon, dementia,
        sleep, myelin, astrocyte, migraine, cerebellum, serotonin, retina"""
    ),
    "Infectious Disease": _listed(
        """virus, vaccine, malaria, tuberculosis, influenza, antibiotic, sepsis, parasite,
        biofilm, hepatitis, mosquito, pneumonia, antibody, cholera, pathogen, outbreak"""
    ),
    "Metabolism": _listed(
        """insulin, glucose, obesity, diabetes, liver, adipocyte, thyroid, leptin, diet,
        lipid, pancreas, vitamin, appetite, cortisol, glycogen, kidney"""
    ),
    "Plant Science": _listed(
        """root, leaf, drought, wheat, pollen, chloroplast, seed, auxin, soil, rice,
        photosynthesis, maize, nitrogen, xylem, herbivore, canopy"""
    ),
    "Orthopaedics": _listed(
        """bone, cartilage, fracture, tendon, knee, hip, implant, muscle, spine, ligament,
        osteoporosis, gait, shoulder, collagen, arthritis, ankle"""
    ),
    "Mental Health": _listed(
        """depression, anxiety, addiction, psychosis, trauma, loneliness, psychotherapy, autism,
        mood, stigma, alcohol, burnout, insomnia, caregiver, resilience, nicotine"""
    ),
}
SUBJECTS = [subject for some in FIELDS.values() for subject in some]
ASPECTS = _listed(
    """function, structure, development, regulation, response, recovery, diagnosis, prevention,
    metabolism, density, injury, resistance, progression, activity, sensitivity, variation,
    detection, management, stability, formation, growth, transport, adaptation, surveillance"""
)
ADJECTIVES = _listed(
    """acute, chronic, early, late, severe, mild, neonatal, maternal, long-term, short-term,
    systemic, local, primary, secondary, abnormal, seasonal, progressive, recurrent, adaptive,
    cellular, molecular, genetic, structural, functional, peripheral, central, rapid, persistent,
    spontaneous, residual, transient, hereditary, regional, partial, selective, intrinsic"""
)
# Rare words are coined from three syllables and an ending.
SYLLABLES = _listed(
    """ba, ce, cor, di, fa, gly, he, ki, la, lo, me, mi, neu, no, pa, pro, ra, ri, se, ta,
    tro, ve"""
)
ENDINGS = _listed("lin, nase, sis, mide, cyte, toma, phan, nol")
COMMON_TERMS = _listed(
    """study, patient, result, effect, method, role, analysis, level, use, group, change, number,
    treatment, age, risk, time, outcome, exposure, survival, quality, cost, temperature, dose,
    body weight, mortality, prevalence, stress, inflammation, gene expression, sample size,
    performance, safety, efficacy, duration, frequency, severity, accuracy, adherence, income,
    blood pressure, physical activity, family history, protein content, water intake, education,
    oxidative stress, cell death, drug use, air pollution, social support, energy balance,
    hospital admission, symptom burden, tissue damage, immune response, population density"""
)
METHODS = _listed(
    """Risk Factors, Treatment Outcome, Cohort Studies, Time Factors, Surveys, Microscopy,
    Regression Analysis, Prevalence, Gene Expression, Biomarkers, Clinical Trials, Imaging,
    Computer Simulation, Sequence Analysis, Pilot Projects, Mass Spectrometry, Cell Culture,
    Quality of Life, Cost Analysis, Sensitivity and Specificity, Survival Analysis, Registries"""
)
SUBHEADINGS = _listed("metabolism, therapy, genetics, diagnosis, pathology, epidemiology")

TERMS_IN_SENTENCE = 3
# None has a noun of its own, which would be in far more texts than any real one is.
TITLES = [
    "How {} affects {} during {}.",
    "On {}, {} and {}.",
    "From {} to {} in {}.",
    "Does {} explain {} after {}?",
    "Why {} differs with {} and {}.",
    "Between {} and {} in {}.",
]
SENTENCES = [
    "We asked how {} affects {} and {}.",
    "Although {} is linked to {}, {} is unclear.",
    "We examined {} and {} after {}.",
    "We measured {}, {} and {}.",
    "We compared {} with {} and {}.",
    "We found that {} was associated with {}, but not with {}.",
    "Both {} and {} were followed by {}.",
    "Overall, {} rose with {} and fell with {}.",
    "Neither {} nor {} could explain {}.",
    "After {}, {} was stronger than {}.",
    "This suggests that {} contributes to {} through {}.",
    "We ask whether {} can predict {} or {}.",
]
