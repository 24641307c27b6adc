"""The example games again, as ordinary Python loops that share no code with them."""


def blades(rng, rating=2, resist_below=9):
    stress = traumas = suffered = scores = 0
    while scores < 10 and traumas < 4:
        scores += 1
        for _ in range(3):
            if stress >= resist_below:
                suffered += 1
                continue
            faces = [rng.randint(1, 6) for _ in range(rating or 2)]
            critical = rating > 0 and faces.count(6) > 1
            stress = max(0, stress + 6 - (max(faces) if rating else min(faces)) - critical)
            if stress >= 9:
                stress, traumas = 0, traumas + 1
                break
        stress = max(0, stress - rng.randint(1, 6))
    counts = {"trauma": traumas, "suffered": suffered, "rounds": scores}
    return counts | {"traumatised": traumas > 0, "retires": traumas == 4}


def crew_panic(rng, crew=4, catching=True):
    stress, panics, passed, results = [0] * crew, [0] * crew, 0, []
    for _ in range(6):
        for who in range(crew):
            skill = [rng.randint(1, 6) for _ in range(4)]
            nerves = [rng.randint(1, 6) for _ in range(stress[who])]
            if (skill + nerves).count(6) < 2 and 1 not in nerves and stress[who] < 10:
                stress[who] += 1
                skill = [face if face == 6 else rng.randint(1, 6) for face in skill]
                nerves = [face if face == 6 else rng.randint(1, 6) for face in [*nerves, 0]]
            passed += (skill + nerves).count(6) >= 2
            if 1 in nerves and (total := rng.randint(1, 6) + stress[who]) >= 7:
                panics[who] += 1
                results.append(total)
                if catching and total >= 9:
                    stress = [min(10, s + (other != who)) for other, s in enumerate(stress)]
    counts = {"passed": passed, "panics": sum(panics), "result.scream": results.count(9)}
    return counts | {"fled": max(results, default=0) >= 10, "crew.0.panicked": panics[0] > 0}
