import { afterAll } from '@jest/globals';
import { cleanUp } from './processes.js';

afterAll(cleanUp);
